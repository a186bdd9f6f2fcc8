#include "tests/simulation/time_auditor.hpp"

#include "core/common/lookup.hpp"
#include "core/explain/time_facts.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/model/maintenance.hpp"
#include "core/model/variants.hpp"
#include "tests/simulation/usage_auditor.hpp"
#include "tests/simulation/violation.hpp"

namespace oncue::test {
namespace {

/// How long failed writes, broken watches and failovers may put off what the scheduler has decided. The limits
/// in a world that keeps them are several times as long.
constexpr Seconds fault_delay{120};

Key local_queue_of(const Workload& workload) {
  return {workload.metadata.namespace_, workload.spec.queue_name};
}

bool is_in_line(const Workload& workload) {
  const auto* reason = find_condition(workload.status.conditions, names::quota_reserved);
  const bool never_fits = reason && reason->message.starts_with("couldn't assign") &&
                          reason->message.find("unused quota") == std::string::npos;
  return workload.spec.active && !workload.status.reserved() && !workload.status.finished() && !never_fits;
}

}  // namespace

void TimeAuditor::check(const Change& change, Time now) {
  if (catalog_.observe(change)) promises_.clear();
  change.apply_to(nodes_);
  const auto workload = change.as<Workload>();
  const auto before = workload ? value_of(workloads_, workload->metadata.key()) : nullptr;
  change.apply_to(workloads_);
  if (!workload || change.deleted) return;
  // A variant only repeats what has happened to its parent.
  if (before && before->status.admitted() && !is_variant(*workload)) check_preemption(*before, *workload, now);
  if (before && !before->status.reserved() && workload->status.reserved()) check_maintenance(*workload, now);
  if (limits_are_kept_) follow_promise(*workload, now);
  if (before && before->spec.pod_sets != workload->spec.pod_sets) promises_.erase(workload->metadata.key());
}

void TimeAuditor::check_preemption(const Workload& before, const Workload& after, Time now) {
  const auto& queue = before.status.admission->cluster_queue;
  const auto policy = catalog_.time_policy(*catalog_.cluster_queues.at({.name = queue}));
  const auto notice = preemption_notice_in(before.status);
  const auto* preempted =
      before.status.evicted() ? nullptr : if_true(after.status.conditions, names::preempted);
  if (notice && !after.status.evicted() && !holds(after.status.conditions, names::preemption_notice)) {
    ++counters_["NoticeWithdrawn"];
    // A promise may have counted on its room.
    promises_.clear();
  }
  if (!preempted) return;
  require(notice ? notice->stop <= now : policy.preemption_notice == Duration{}, after.metadata,
          "it was stopped without its notice");
  if (notice) ++counters_["PreemptedAfterNotice"];
  if (preempted->reason == "ForPromisedStart") {
    const auto& checks =
        catalog_.cluster_queues.at({.name = queue})->spec.admission_checks_strategy.admission_checks;
    return require(
        policy.passes_without_limit && (!after.spec.maximum_execution_time_seconds || !checks.empty()),
        after.metadata, "it was evicted for a promise, though its end was known or its queue forbids that");
  }
  const auto protection = holds(before.status.conditions, names::over_budget)
                              ? Duration{}
                              : policy.protection(preemptor_in(*preempted).cluster_queue == queue);
  const auto admitted = if_true(before.status.conditions, names::admitted)->last_transition_time;
  require(admitted + protection + policy.preemption_notice <= now, after.metadata,
          "it was preempted within its minimum run time");
  if (protection > Duration{}) ++counters_["PreemptedAfterMinRunTime"];
}

void TimeAuditor::check_maintenance(const Workload& workload, Time now) {
  const auto& placed = workload.status.admission->pod_set_assignments.front().topology_assignment;
  if (!placed || placed->levels.back() != names::hostname_label) return;
  const auto limit = workload.spec.maximum_execution_time_seconds;
  const auto left =
      Seconds(limit.value_or(0) - workload.status.accumulated_past_execution_time_seconds.value_or(0));
  for (const auto& [path, pods] : expand(*placed).domains) {
    const auto node = value_of(nodes_, Key{.name = path.back()});
    for (const auto& window : node ? maintenance_of(node->metadata) : std::vector<MaintenanceWindow>{}) {
      require(!window.overlaps(now, limit ? now + left - fault_delay : never), workload.metadata,
              "it was placed where it would meet maintenance");
      if (now < window.start) ++counters_["PlacedBeforeMaintenance"];
    }
  }
}

bool TimeAuditor::goes_before(const Workload& other, const Workload& head) const {
  if (&other == &head || other.spec.queue_name != head.spec.queue_name || !is_in_line(other)) return false;
  const bool ages = catalog_.time_policy(local_queue_of(head)).ageing_step > Duration{};
  const bool came_first =
      other.metadata.creation_timestamp <= head.metadata.creation_timestamp || head.status.evicted();
  return other.spec.priority > head.spec.priority ||
         (came_first && (ages || other.spec.priority == head.spec.priority));
}

void TimeAuditor::follow_promise(const Workload& workload, Time now) {
  const auto key = workload.metadata.key();
  const auto promise = promise_of(workload);
  // The write of a promise can be overtaken by the admission of the workload that has become the head since.
  const auto has_just_passed = [&](const auto& entry) {
    const auto& other = *entry.second;
    const auto* reserved = if_true(other.status.conditions, names::quota_reserved);
    return reserved && now - reserved->last_transition_time < Seconds(3) &&
           other.spec.queue_name == workload.spec.queue_name && other.spec.priority > workload.spec.priority;
  };
  if (promise && promise->kind == reason::StartPromise::Kind::Assured &&
      std::ranges::none_of(workloads_, has_just_passed))
    promises_.emplace(key, promise->start);
  if (const auto kept =
          workload.status.reserved() ? promises_.extract(key) : decltype(promises_)::node_type{}) {
    require(now <= kept.mapped() + fault_delay, workload.metadata, "it started after its promise");
    ++counters_["PromiseKept"];
  }
  // A promise is to the head, and ends when another takes that place.
  std::erase_if(promises_, [&](const auto& entry) {
    const auto head = value_of(workloads_, entry.first);
    return !head || !is_in_line(*head) || is_restricted(*head) ||
           std::ranges::any_of(workloads_,
                               [&](const auto& other) { return goes_before(*other.second, *head); });
  });
}

void TimeAuditor::check_at_rest() const {
  for (const auto& [key, start] : promises_)
    require(false, workloads_.at(key)->metadata, "it was promised a start, and still waits");
  for (const auto& [key, workload] : workloads_)
    require(!preemption_notice_in(workload->status), workload->metadata, "its notice has no end");
}

}  // namespace oncue::test
