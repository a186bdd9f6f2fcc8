#include "core/explain/explanation.hpp"

#include <array>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/blind_spots.hpp"
#include "core/jobs/job_key.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/transition.hpp"

namespace oncue {
namespace {

std::string preemptor_of(const ClusterView& view, const Condition& evicted) {
  const auto uid = preemptor_in(evicted).uid;
  if (uid.empty()) return {};
  for (const auto& [key, listed] : view.workloads) {
    if (listed.workload->metadata.uid == uid) return view.title_of(key);
  }
  return fmt::format("the workload with UID {}, which has gone or cannot be seen", uid);
}

std::optional<Eviction> eviction_of(const ClusterView& view, const WorkloadStatus& status) {
  const auto* evicted = find_condition(status.conditions, names::evicted);
  // A Workload that is deactivated while pending also gets `Evicted`, though it lost no quota.
  if (!evicted || (evicted->reason == "Deactivated" && !find_condition(status.conditions, names::admitted)))
    return std::nullopt;
  Eviction eviction{evicted->last_transition_time, evicted->reason, evicted->message,
                    preemptor_of(view, *evicted), std::max<std::int64_t>(status.eviction_count(), 1)};
  if (status.evicted()) return eviction;
  // The Workload has reserved quota again since, which overwrote the condition's reason and time.
  constexpr std::string_view prefix = "Previously: ";
  if (eviction.message.starts_with(prefix)) eviction.message.erase(0, prefix.size());
  const auto& counts = status.scheduling_stats.evictions;
  const auto* requeued = find_condition(status.conditions, names::requeued);
  eviction.time =
      requeued && eviction.count == 1 ? std::optional(requeued->last_transition_time) : std::nullopt;
  eviction.reason = counts.size() == 1 ? counts.front().reason : "";
  if (!eviction.for_whom.empty()) eviction.reason = "Preempted";
  return eviction;
}

std::vector<std::string> awaited_while_reserved(const WorkloadStatus& status) {
  std::vector<std::string> awaited;
  for (const auto& check : status.admission_checks) {
    if (check.state == CheckState::Ready) continue;
    awaited.push_back(fmt::format("It waits for admission check {}{}{}", check.name,
                                  check.message.empty() ? "" : ": ", check.message));
  }
  if (status.admission->awaits_placement()) {
    const auto* admitted = find_condition(status.conditions, names::admitted);
    awaited.push_back(admitted && awaited.empty() ? admitted->message
                                                  : "Its pods are placed once its checks have passed");
  }
  return awaited;
}

void explain_in_part(const ClusterView& view, Explanation& explanation, Time now, Visibility visibility) {
  const auto& listed = view.workloads.at(explanation.workload);
  if (const auto* told = find_condition(listed.workload->status.conditions, names::quota_reserved))
    explanation.reasons = {told->message};
  const auto state = view.state_of(listed);
  const auto* pending = std::get_if<PendingWorkload>(&state);
  if (visibility == Visibility::Status || !pending) return;
  auto holding = states_around(view, explanation.cluster_queue);
  std::erase_if(holding,
                [](const auto& entry) { return !std::holds_alternative<ReservingWorkload>(entry.second); });
  explanation.flavors = outlook_of(*pending, explanation.cluster_queue, Trial(view, holding, now).scheduler(),
                                   view.configuration, now);
  const auto queue = value_of(view.catalog.cluster_queues, Key{.name = explanation.cluster_queue});
  if (queue) explanation.pending_count = static_cast<std::size_t>(queue->status.pending_workloads);
  if (!bears_on_decisions(Node::kind, view)) explanation.never_fits = why_it_never_fits(view, *pending, now);
}

/// For a workload that `unblocking` alone would not admit: finds the remedies that work together with it.
void look_past_stops(const ClusterView& view, Explanation& explanation, Time now) {
  const auto lifting = unblocking(view, explanation.workload);
  if (lifting.objects.empty() || !explanation.remedies.empty()) return;
  auto open = view;
  for (const auto& object : lifting.objects) open.observe({object});
  auto further = explain(open, explanation.workload, now);
  explanation.never_fits = std::move(further.never_fits);
  for (auto& remedy : further.remedies) {
    remedy.text = lifting.text + ", and " + remedy.text;
    remedy.objects.insert(remedy.objects.begin(), lifting.objects.begin(), lifting.objects.end());
    explanation.remedies.push_back(std::move(remedy));
  }
}

void explain_waiting(const ClusterView& view, Explanation& explanation, Time now) {
  const auto& key = explanation.workload;
  const auto& workload = *view.workloads.at(key).workload;
  const auto states = states_around(view, explanation.cluster_queue);
  const auto* pending = std::get_if<PendingWorkload>(&states.at(key));
  if (!pending) {
    const auto withdrawn = why_not_queued(workload);
    explanation.reasons = {withdrawn ? describe(*withdrawn)
                                     : std::get<Unmeasurable>(Footprint::measure(workload, view.inputs,
                                                                                 view.configuration.resources))
                                           .message};
    explanation.remedies = find_remedies(view, states, key, {}, now);
    return;
  }
  const auto ordered = view.pending_in(explanation.cluster_queue);
  const auto place =
      std::ranges::find(ordered, key, [](const PendingWorkload& each) { return each.ticket.key; });
  explanation.pending_count = ordered.size();
  if (place != ordered.end() && view.catalog.cluster_queues.contains({.name = explanation.cluster_queue})) {
    explanation.position = static_cast<std::size_t>(place - ordered.begin()) + 1;
    for (auto at = ordered.begin(); at != place && explanation.ahead.size() < 3; ++at)
      explanation.ahead.push_back(at->ticket.key);
  }
  const Trial as_it_stands(view, states, now);
  explanation.fits_now = as_it_stands.holds_quota(key);
  explanation.victims = as_it_stands.victims_of(workload.metadata.uid);
  for (const auto& [other, state] : states) {
    const auto* reserving = std::get_if<ReservingWorkload>(&state);
    if (!reserving || !reserving->evicting) continue;
    explanation.stopping.push_back(other);
    std::erase(explanation.victims, other);
  }
  if (explanation.fits_now) return;
  // The scheduler that runs knows who had a promise first, and waits for Pods that the trial takes to be gone.
  if (explanation.promise) {
    explanation.reasons = {find_condition(workload.status.conditions, names::quota_reserved)->message};
  } else if (const auto why = as_it_stands.scheduler().why_pending(key, now)) {
    explanation.reasons = {describe(*why)};
    explanation.is_restricted =
        std::holds_alternative<reason::OverBudget>(*why) || std::holds_alternative<reason::OverUserLimit>(*why);
    if (const auto* promise = std::get_if<reason::StartPromise>(&*why)) explanation.promise = *promise;
  }
  explanation.flavors =
      outlook_of(*pending, explanation.cluster_queue, as_it_stands.scheduler(), view.configuration, now);
  explanation.never_fits = why_it_never_fits(view, *pending, now);
  explanation.budgets = budget_shortfalls(view, *pending, explanation.cluster_queue, now);
  explanation.remedies = find_remedies(view, states, key, explanation.flavors, now, explanation.budgets);
}

}  // namespace

Phase phase_of(const Workload& workload) {
  const auto& status = workload.status;
  if (status.finished()) return Phase::Finished;
  if (!status.reserved()) return workload.spec.active ? Phase::Waiting : Phase::Inactive;
  if (stopping_since(workload)) return Phase::Stopping;
  return status.admitted() ? Phase::Running : Phase::Reserved;
}

std::string_view name_of(Phase phase) {
  static constexpr std::array<std::string_view, 6> words{"waiting",  "reserved", "running",
                                                         "stopping", "inactive", "finished"};
  return words.at(static_cast<std::size_t>(phase));
}

Explanation explain(const ClusterView& view, const Key& workload, Time now, Visibility visibility) {
  const auto& object = *view.workloads.at(workload).workload;
  Explanation explanation{workload, view.title_of(workload), phase_of(object), object.spec.queue_name,
                          view.cluster_queue_of(object)};
  explanation.eviction = eviction_of(view, object.status);
  explanation.promise = promise_of(object);
  explanation.times = running_times_of(view, object, now);
  const auto& conditions = object.status.conditions;
  switch (explanation.phase) {
    case Phase::Waiting:
    case Phase::Inactive:
      visibility == Visibility::Whole ? explain_waiting(view, explanation, now)
                                      : explain_in_part(view, explanation, now, visibility);
      if (visibility == Visibility::Whole && !explanation.fits_now) look_past_stops(view, explanation, now);
      break;
    case Phase::Reserved: explanation.reasons = awaited_while_reserved(object.status); break;
    case Phase::Running:
      explanation.reasons = {"It was admitted at " +
                             format_time(if_true(conditions, names::admitted)->last_transition_time)};
      std::ranges::move(in_words(explanation.times, now), std::back_inserter(explanation.reasons));
      if (const auto* over = if_true(conditions, names::over_budget))
        explanation.reasons.push_back(over->message);
      if (const auto job = value_of(view.jobs, job_of(object).value_or(Key{})); job && job->spec.suspend) {
        explanation.reasons.emplace_back(
            "Its Job is suspended for now: its old Pods have yet to go, or the API server refuses its start. "
            "The Job's Events tell of a refusal");
      }
      break;
    case Phase::Stopping: explanation.reasons = {"It keeps its quota until its pods have stopped"}; break;
    case Phase::Finished: {
      const auto& ending = *if_true(conditions, names::finished);
      explanation.reasons = {
          fmt::format("{} at {}: {}", ending.reason, format_time(ending.last_transition_time), ending.message)};
    }
  }
  return explanation;
}

}  // namespace oncue
