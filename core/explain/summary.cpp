#include "core/explain/summary.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"
#include "core/explain/plain_reason.hpp"
#include "core/explain/worker_words.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/transition.hpp"
#include "core/lifecycle/variant_family.hpp"
#include "core/model/variants.hpp"
#include "core/scheduling/queues/queue_totals.hpp"

namespace oncue {
namespace {

template <class Reason>
const Reason* cause_if(const Explanation& explanation) {
  return explanation.cause ? std::get_if<Reason>(&*explanation.cause) : nullptr;
}

std::string stored_reason(const Explanation& explanation, const Naming& naming) {
  const auto* told = find_condition(explanation.workload->status.conditions, names::quota_reserved);
  return told ? naming.censored(told->message) : "";
}

std::vector<std::string> awaited_while_reserved(const WorkloadStatus& status, const Naming& naming) {
  std::vector<std::string> awaited;
  for (const auto& check : status.admission_checks) {
    if (check.state == CheckState::Ready) continue;
    awaited.push_back(fmt::format("it waits for admission check {}{}{}", check.name,
                                  check.message.empty() ? "" : ": ", naming.censored(check.message)));
  }
  if (status.admission->awaits_placement()) {
    const auto* admitted = find_condition(status.conditions, names::admitted);
    awaited.push_back(admitted && awaited.empty() ? admitted->message
                                                  : "its pods are placed once its checks have passed");
  }
  return awaited;
}

/// For a workload without quota.
class WaitingSummary {
 public:
  WaitingSummary(const Explanation& explanation, const Naming& naming, Time now)
      : it_(explanation), naming_(naming), now_(now) {}

  std::string state() const {
    if (it_.phase == Phase::Inactive) return "is deactivated";
    if (!it_.is_supposed) return "is waiting";
    switch (prognosis_of(it_, now_)) {
      case Prognosis::Starts: return "would be admitted now";
      case Prognosis::Unknown: return "cannot be judged with your permissions";
      default: return it_.fits_now && !it_.waits_for_pods(now_) ? "would get its quota now" : "would wait";
    }
  }

  std::string why() const {
    if (it_.fits_now) return why_it_fits();
    if (!it_.never_fits.empty() && it_.idle.never_fits) return it_.never_fits;
    if (!it_.idle.outages.empty()) return "it cannot fit while " + describe(it_.idle.outages);
    if (it_.idle.is_crowded_out)
      return "Pods that oncue did not place take the room that it needs on the Nodes";
    if (cause_if<reason::NoFlavorFits>(it_) && it_.position > 1)
      return fmt::format("{}; {} {} ahead of it", why_held_back(*it_.cause), counted(it_.position - 1, "job"),
                         it_.position == 2 ? "is" : "are");
    if (it_.cause) return why_held_back(*it_.cause);
    if (it_.is_supposed) return "not all that bears on it could be read";
    const auto stored = stored_reason(it_, naming_);
    return stored.empty() ? "its Workload gives no reason yet" : stored;
  }

  std::string when() const {
    auto text = when_it_gets_quota();
    const bool has_time = it_.fits_now || (it_.forecast && it_.forecast->start);
    if (has_time && !it_.checks.empty())
      text += fmt::format(". It gets its quota then, and starts once admission check {} has passed",
                          listed_with_and(it_.checks));
    if (has_time && it_.needs_worker)
      text += ". That needs room on a worker cluster, which is not seen from here";
    if (it_.is_configuration_guessed && (has_time || !it_.never_fits.empty()))
      text += ". That assumes Kueue's default Configuration";
    return text;
  }

 private:
  std::string why_it_fits() const {
    std::vector<std::string> means;
    if (!it_.shrunk.empty()) means.push_back("shrinking " + naming_.titles_of(it_.shrunk));
    if (!it_.victims.empty()) means.push_back("preempting " + naming_.titles_of(it_.victims));
    if (!means.empty()) return "it gets in by " + joined(means, ", and ");
    if (it_.waits_for_pods(now_))
      return fmt::format("the pods of {} have yet to stop", naming_.titles_of(it_.stopping));
    return "it fits now";
  }

  std::string why_held_back(const PendingReason& cause) const {
    const auto lack = lack_of_quota(it_.lacks.flavors);
    const auto after_lack = [&](const std::string& text) {
      return lack.empty() ? text : lack + "; also, " + text;
    };
    if (const auto* behind = cause_if<reason::Behind>(it_); behind && behind->head)
      return after_lack(
          fmt::format("{} is first in line, and it may not pass that", naming_.title_of(*behind->head)));
    if (const auto* delay = cause_if<reason::WouldDelay>(it_))
      return fmt::format("it could start now, but might delay {}. To pass that, it needs a time limit{}",
                         naming_.title_of(delay->head),
                         delay->by == never ? "" : " that ends by " + format_time(delay->by));
    if (cause_if<reason::StartPromise>(it_))
      return lack.empty() ? "the room that is kept for it is still in use" : lack;
    if (const auto* limit = cause_if<reason::OverUserLimit>(it_); limit && !it_.lacks.held_by_user.empty())
      return why_over(*limit);
    if (cause_if<reason::LocalQueueMissing>(it_) || cause_if<reason::NoQueueName>(it_))
      return describe(cause) + other_queues();
    if (cause_if<reason::BackingOff>(it_) && it_.eviction)
      return "it backs off after its eviction: " + naming_.censored(it_.eviction->message);
    if (cause_if<reason::Deactivated>(it_)) {
      const auto* evicted = if_true(it_.workload->status.conditions, names::evicted);
      return evicted && evicted->reason.starts_with("DeactivatedDueTo")
                 ? evicted->message
                 : "spec.active is false in its Workload";
    }
    return naming_.censored(it_.footprint
                                ? in_plain_words(cause, naming_.view, *it_.footprint, it_.lacks.flavors)
                                : describe(cause));
  }

  std::string other_queues() const {
    constexpr std::size_t most_named = 5;
    std::vector<std::string> others;
    for (const auto& local : naming_.view.all<LocalQueue>(it_.key().namespace_))
      others.push_back(local->metadata.name);
    if (others.size() > most_named) return {};
    return others.empty() ? ", and its namespace has none" : "; its namespace has " + listed_with_and(others);
  }

  std::string why_over(const reason::OverUserLimit& limit) const {
    Quantity held;
    for (const auto& key : it_.lacks.held_by_user)
      held += value_of(total_usage(*naming_.view.workloads.at(key).workload->status.admission), limit.resource);
    return fmt::format(
        "user {} may hold at most {} {} in its ClusterQueue (oncue/max-per-user), and holds {} in {}. It needs "
        "{}",
        limit.user, limit.most.text(), limit.resource, held.text(),
        naming_.titles_of(it_.lacks.held_by_user, 3),
        value_of(least_request(*it_.footprint), limit.resource).text());
  }

  std::string when_it_gets_quota() const {
    const auto start = it_.forecast ? it_.forecast->start : std::nullopt;
    if (it_.fits_now && !it_.waits_for_pods(now_) && start <= now_) return "now";
    const auto& promise = it_.promise;
    const bool has_promise = promise && promise->start != never && promise->start >= now_;
    if (has_promise && promise->kind == reason::StartPromise::Kind::Assured)
      return fmt::format("promised by {}, at the latest{}", format_upcoming(promise->start, now_),
                         start && *start < promise->start ? "; expected at " + format_time(*start) : "");
    if (start || has_promise)
      return fmt::format("expected at {}; not assured", format_upcoming(start ? *start : promise->start, now_));
    const auto* backoff = cause_if<reason::BackingOff>(it_);
    return (backoff ? "it is queued again at " + format_upcoming(backoff->until, now_) + ". Its start: " : "") +
           why_no_start(it_, naming_);
  }

  const Explanation& it_;
  const Naming& naming_;
  Time now_;
};

std::string why_preempted(const std::string& reason, const std::string& message, const Naming& naming) {
  static const Labels grounds{{"InClusterQueue", ", which goes first in its ClusterQueue"},
                              {"InCohortReclamation", ", whose ClusterQueue takes back quota that it had lent"},
                              {"InCohortFairSharing", ", whose ClusterQueue has less than its fair share"},
                              {"ForPromisedStart", ", which it had passed without a known end"}};
  const auto [uid, queue] = preemptor_in({.message = message});
  const auto preemptor =
      preemptor_of({.preemptor = naming.view.workload_with(uid), .preemptor_queue = queue}, naming);
  return preemptor.empty() ? naming.censored(message)
                           : "it must make room for " + preemptor + value_of(grounds, reason);
}

std::string trouble_with(const PodHealth& pods, Time now) {
  std::vector<std::string> troubles;
  for (const auto& [name, since] : pods.failed_nodes) {
    if (troubles.size() < 3)
      troubles.push_back(
          fmt::format("its Node {} is not Ready{}", name, since ? ", since " + format_past(*since, now) : ""));
  }
  if (pods.oversized) troubles.push_back(describe(*pods.oversized));
  if (pods.is_suspended)
    troubles.emplace_back(
        "its Job is suspended for now: its old Pods have yet to go, or the API server refuses its start. The "
        "Job's Events tell of a refusal");
  return joined(troubles, "; ");
}

Summary running_summary(const Explanation& explanation, const Naming& naming, Time now) {
  const auto& status = explanation.workload->status;
  const auto& pods = explanation.pods;
  const auto& times = explanation.times;
  Summary summary{"is running",
                  "it was admitted at " +
                      format_past(if_true(status.conditions, names::admitted)->last_transition_time, now),
                  times.ends_by ? "its time limit ends at " + format_upcoming(*times.ends_by, now)
                                : "unknown: it runs until it ends or is evicted"};
  if (!pods.failed_nodes.empty()) summary.what = "is running, but has lost a Node";
  if (pods.are_unready) {
    summary.what = pods.were_ready ? "is admitted, but not all its pods are ready any more"
                                   : "is admitted, but its pods are not all ready yet";
    summary.why += ". The Pods' status and Events say what they wait for";
  }
  if (auto trouble = trouble_with(pods, now); !trouble.empty()) summary.why = std::move(trouble);
  if (!pods.failed_nodes.empty() && !pods.timeout)
    summary.when = "unknown: its pods there are made again once Kubernetes has deleted them";
  if (pods.timeout && !explanation.is_configuration_guessed &&
      pods.timeout->deadline < times.ends_by.value_or(never))
    summary.when = fmt::format("it will be evicted at {}, unless all its pods are ready by then",
                               format_upcoming(pods.timeout->deadline, now));
  if (const auto targets = shrink_target_of(*explanation.workload); !targets.empty())
    summary = {"is running, but is being shrunk",
               "a job that goes first needs its room, and leaves it " + describe_counts(targets),
               "once the other pods have gone, it queues to grow back"};
  if (const auto notice = preemption_notice_in(status))
    summary = {"is running, but is being preempted",
               why_preempted(notice->preempted.reason, notice->preempted.message, naming),
               "it will be stopped at " + format_upcoming(notice->stop, now)};
  return summary;
}

Summary stopping_summary(const Explanation& explanation, const Naming& naming, Time now) {
  const auto& workload = *explanation.workload;
  const auto* evicted = if_true(workload.status.conditions, names::evicted);
  const auto grace_end = stopping_since(workload).value_or(now) + longest_grace(workload.spec.pod_sets.list());
  const auto* preempted = if_true(workload.status.conditions, names::preempted);
  auto why = evicted ? naming.censored(evicted->message) : "it is being deleted";
  if (preempted) why = why_preempted(preempted->reason, preempted->message, naming);
  return {"is stopping", std::move(why),
          "it keeps its quota until its pods have stopped. Their grace period " +
              (grace_end > now ? "ends at " + format_upcoming(grace_end, now)
                               : "ended at " + format_past(grace_end, now))};
}

Summary phase_summary(const Explanation& explanation, const Naming& naming, Time now) {
  const auto& status = explanation.workload->status;
  switch (explanation.phase) {
    case Phase::Running: return running_summary(explanation, naming, now);
    case Phase::Stopping: return stopping_summary(explanation, naming, now);
    case Phase::Reserved: {
      const auto awaited = awaited_while_reserved(status, naming);
      return {"has its quota, but may not start yet",
              awaited.empty() ? "it is being admitted" : joined(awaited, "; "),
              "unknown: nothing tells how long that will take"};
    }
    case Phase::Finished: {
      const auto& ending = *if_true(status.conditions, names::finished);
      return {"has finished", ending.reason + (ending.message.empty() ? "" : ": " + ending.message),
              "it finished at " + format_past(ending.last_transition_time, now)};
    }
    default: {
      const WaitingSummary waiting(explanation, naming, now);
      return {waiting.state(), waiting.why(), waiting.when()};
    }
  }
}

std::string state_of_growth(const Explanation& explanation, const std::string& state) {
  const auto& slice = *explanation.workload;
  std::int64_t wanted = 0;
  for (const auto& pod_set : slice.spec.pod_sets) wanted += slice.pods_needed(pod_set);
  const auto runs = "runs with " + counted(*explanation.grows_from, "pod");
  if (explanation.is_supposed) return fmt::format("{}, and its resize to {} {}", runs, wanted, state);
  return explanation.phase == Phase::Inactive ? fmt::format("{}, and its growth to {} {}", runs, wanted, state)
                                              : fmt::format("{}, and waits to grow to {}", runs, wanted);
}

/// What the object that was asked about has to do with the explained workload. Empty if it is its job.
std::string relation_to(const ExplainTarget& target, const std::string& title) {
  std::vector<std::string> counts;
  std::size_t total = 0;
  for (const auto& [phase, count] : target.phases) {
    counts.push_back(fmt::format("{} {}", count, name_of(phase)));
    total += count;
  }
  if (total > 1) return fmt::format(" ({} has {} Workloads: {})", target.title, total, listed_with_and(counts));
  return target.title == title || target.title.starts_with(Workload::kind)
             ? ""
             : fmt::format(" (for {})", target.title);
}

}  // namespace

Summary summary_of(const Explanation& explanation, const Naming& naming, Time now) {
  auto summary = phase_summary(explanation, naming, now);
  if (explanation.whereabouts) summary = dispatched_summary(std::move(summary), explanation, now);
  if (is_copy(explanation.workload->metadata) && !explanation.workload->spec.active)
    summary.when = "not on this Workload: its manager deletes it, and dispatches the job again";
  if (explanation.is_never_dispatched) summary = undispatched_summary(explanation);
  const auto title = naming.view.title_of(explanation.key());
  const auto& workload = *explanation.workload;
  if (explanation.grows_from) summary.what = state_of_growth(explanation, summary.what);
  if (is_variant(workload)) summary.what += fmt::format(" (its variant for flavor {})", flavor_of(workload));
  summary.what = fmt::format("{} {}{}", title, summary.what,
                             explanation.target && !is_elastic(workload.metadata) && !is_variant(workload)
                                 ? relation_to(*explanation.target, title)
                                 : "");
  if (explanation.is_supposed && explanation.siblings > 1)
    summary.what += fmt::format(" ({} of its {} replicas would get quota now; this is about the last)",
                                explanation.siblings_that_fit, explanation.siblings);
  return summary;
}

std::string describe(const Remedy& remedy, const Naming& naming) {
  if (remedy.ended.empty()) return remedy.text;
  return fmt::format("{}{}end {}", remedy.text, remedy.text.empty() ? "" : ", and ",
                     naming.titles_of(remedy.ended));
}

std::string preemptor_of(const Eviction& eviction, const Naming& naming) {
  if (eviction.preemptor) return naming.title_of(*eviction.preemptor);
  return eviction.preemptor_queue.empty() ? "" : "a job in ClusterQueue " + eviction.preemptor_queue;
}

std::string why_no_start(const Explanation& explanation, const Naming& naming) {
  if (!explanation.never_fits.empty() || explanation.is_never_dispatched) return "never, as things are";
  const auto& forecast = explanation.forecast;
  if (forecast && forecast->was_cut_short) return "unknown: the forecast took too long, and was given up";
  if (forecast && !forecast->endless.empty())
    return fmt::format("unknown: no time limit is set on {}. The label {} sets one",
                       naming.titles_of(forecast->endless, 3), names::time_limit_label);
  if (forecast && forecast->job_ends_first) return "probably never: the job ends before there is room to grow";
  if (forecast) return "unknown: it would still wait when all that has a time limit has ended";
  if (explanation.visibility != Visibility::Whole && !explanation.cause)
    return "unknown: not all that bears on it could be read";
  const auto change = explanation.idle.outages.empty() ? unblocking(naming.view, explanation.key()).text
                                                       : how_to_end(explanation.idle.outages);
  if (!change.empty()) return "not before this is done: " + change;
  return cause_if<reason::BackingOff>(explanation) ? "unknown" : "not until that changes";
}

std::vector<std::string> reasons_of(const Explanation& explanation, const Naming& naming) {
  if (const auto& place = explanation.whereabouts; place && !place->notes.empty())
    return worker_lines(*place, naming);
  if (explanation.phase == Phase::Reserved) return awaited_while_reserved(explanation.workload->status, naming);
  if (explanation.fits_now || explanation.workload->status.reserved() || explanation.phase == Phase::Finished)
    return {};
  const bool has_stored_promise = promise_of(*explanation.workload).has_value();
  return {explanation.cause && !has_stored_promise ? naming.censored(describe(*explanation.cause))
                                                   : stored_reason(explanation, naming)};
}

}  // namespace oncue
