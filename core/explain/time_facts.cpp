#include "core/explain/time_facts.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/time_limits.hpp"

namespace oncue {

RunningTimes running_times_of(const ClusterView& view, const Workload& workload, Time now) {
  const auto& status = workload.status;
  if (!status.admitted() || status.evicted() || status.finished()) return {};
  if (const auto notice = preemption_notice_in(status)) return {.stops_at = notice->stop};
  const auto admitted = if_true(status.conditions, names::admitted)->last_transition_time;
  const auto if_ahead = [&](std::optional<Duration> span) {
    return span > Duration{} && admitted + *span > now ? std::optional(admitted + *span) : std::nullopt;
  };
  if (holds(status.conditions, names::over_budget)) return {.ends_by = if_ahead(time_limit_of(workload).left)};
  const auto policy = view.catalog.time_policy_in(status.admission->cluster_queue);
  const auto reserved = if_true(status.conditions, names::quota_reserved)->last_transition_time;
  const auto left = time_limit_of(workload).left;
  return {.protected_until = if_ahead(policy.protection(true)),
          .protected_from_others_until = if_ahead(policy.protection(false)),
          .ends_by = if_ahead(left),
          .was_yielded_to = left && policy.yields_to_a_wait_of(reserved - workload.metadata.creation_timestamp),
          .may_give_way =
              policy.backfills && policy.passes_without_limit && (!left || !status.admission_checks.empty())};
}

std::vector<std::string> in_words(const RunningTimes& times, Time now) {
  const auto when = [&](Time time) { return format_upcoming(time, now); };
  std::vector<std::string> lines;
  if (times.protected_until && times.protected_until == times.protected_from_others_until) {
    lines.push_back("It cannot be preempted before " + when(*times.protected_until));
  } else {
    if (times.protected_until)
      lines.push_back("Its own ClusterQueue cannot preempt it before " + when(*times.protected_until));
    if (times.protected_from_others_until)
      lines.push_back("No other ClusterQueue can preempt it before " +
                      when(*times.protected_from_others_until));
  }
  if (times.was_yielded_to)
    lines.emplace_back("It waited so long that ClusterQueues with oncue/yield-after do not preempt it");
  if (times.may_give_way)
    lines.emplace_back(
        "It had no known end when it got quota. If it passed an earlier workload, it is evicted as soon as "
        "that lets the earlier one start");
  if (times.ends_by) lines.push_back("Its time limit ends at " + when(*times.ends_by));
  return lines;
}

std::optional<reason::StartPromise> promise_of(const Workload& workload) {
  const auto* waiting = find_condition(workload.status.conditions, names::quota_reserved);
  return waiting && !workload.status.finished() ? promise_in(*waiting) : std::nullopt;
}

std::string how_to_get_a_promise(const ClusterView& view, const std::string& cluster_queue,
                                 bool is_first_in_line) {
  const auto policy = view.catalog.time_policy_in(cluster_queue);
  if (!policy.backfills)
    return fmt::format(
        "An operator can have the first in line promised a start: kubectl annotate clusterqueue {} "
        "oncue/backfill=Easy",
        cluster_queue);
  const auto wait =
      policy.promise_after > Duration{} ? "has waited for " + format_span(policy.promise_after) : "";
  if (is_first_in_line)
    return fmt::format(
        "It gets a promise {}when its turn comes among the jobs of its cohort that must borrow, if it is one",
        wait.empty() ? "" : "once it " + wait + ", and ");
  return fmt::format(
      "It gets a promise once it is first in line{}. If it must borrow, it also waits its turn among the "
      "borrowers",
      wait.empty() ? "" : " and " + wait);
}

}  // namespace oncue
