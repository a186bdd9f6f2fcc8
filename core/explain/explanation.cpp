#include "core/explain/explanation.hpp"

#include "core/common/lookup.hpp"
#include "core/explain/blind_spots.hpp"
#include "core/explain/plain_reason.hpp"
#include "core/jobs/job_key.hpp"
#include "core/lifecycle/transition.hpp"
#include "core/model/extra_usage.hpp"
#include "core/model/variants.hpp"
#include "core/scheduling/assignment/nomination.hpp"
#include "core/scheduling/queues/queue_totals.hpp"

namespace oncue {
namespace {

void look_at_idle_cluster(const ClusterView& view, const PendingWorkload& pending, Explanation& explanation,
                          Time now) {
  explanation.idle = idle_outlook_of(view, pending, now);
  explanation.never_fits = why_it_never_fits(explanation.idle, view, *pending.footprint);
}

/// What the scheduler asks for on its behalf: for a slice, only what its job does not hold already.
PendingWorkload as_queued(PendingWorkload pending, const WorkloadStates& states) {
  const auto* earlier = lookup(states, Key{pending.ticket.key.namespace_, pending.replaces});
  if (const auto* held = std::get_if<ReservingWorkload>(earlier))
    pending.footprint = pending.footprint->growth_over(held->admission, held->min_pods);
  return pending;
}

/// A variant without quota is explained by its parent, and a parent that waits by a variant that has quota.
Key stand_in_for(const ClusterView& view, const Workload& workload) {
  const auto relatives = view.relatives_of(workload);
  const auto& main = relatives.parent && !workload.status.reserved() ? *relatives.parent : workload;
  const auto first = std::ranges::find_if(relatives.variants,
                                          [](const Ref<Workload>& each) { return each->status.reserved(); });
  const bool waits_on_it =
      is_variant_parent(main) && phase_of(main) == Phase::Waiting && first != relatives.variants.end();
  return (waits_on_it ? **first : main).metadata.key();
}

void explain_in_part(const ClusterView& view, Explanation& explanation, Time now) {
  const auto state = view.state_of(view.workloads.at(explanation.key()));
  const auto* pending = std::get_if<PendingWorkload>(&state);
  if (!pending)
    explanation.cause = why_not_queued(*explanation.workload, view.relatives_of(*explanation.workload));
  if (explanation.visibility == Visibility::Status || !pending) return;
  explanation.footprint = pending->footprint;
  auto holding = states_around(view, explanation.cluster_queue);
  std::erase_if(holding,
                [](const auto& entry) { return !std::holds_alternative<ReservingWorkload>(entry.second); });
  explanation.lacks.flavors = outlook_of(as_queued(*pending, holding), explanation.cluster_queue,
                                         Trial(view, holding, now).scheduler(), view.configuration, now);
  const auto queue = value_of(view.catalog.cluster_queues, Key{.name = explanation.cluster_queue});
  if (queue) explanation.pending_count = static_cast<std::size_t>(queue->status.pending_workloads);
  if (!bears_on_decisions(Node::kind, view)) look_at_idle_cluster(view, *pending, explanation, now);
}

/// For a workload that `unblocking` alone would not admit: finds the remedies that work together with it.
void look_past_stops(const ClusterView& view, Explanation& explanation, Time now) {
  const auto lifting = unblocking(view, explanation.key());
  if (lifting.objects.empty() || !explanation.remedies.empty()) return;
  auto open = view;
  for (const auto& object : lifting.objects) open.observe({object});
  auto further = explain(open, explanation.key(), now);
  explanation.never_fits = std::move(further.never_fits);
  for (auto& remedy : further.remedies) {
    remedy.text = lifting.text + (remedy.text.empty() ? "" : ", and " + remedy.text);
    remedy.objects.insert(remedy.objects.begin(), lifting.objects.begin(), lifting.objects.end());
    explanation.remedies.push_back(std::move(remedy));
  }
}

void find_position(const ClusterView& view, Explanation& explanation) {
  const auto ordered = view.pending_in(explanation.cluster_queue);
  const auto place = std::ranges::find(ordered, explanation.key(),
                                       [](const PendingWorkload& each) { return each.ticket.key; });
  explanation.pending_count = ordered.size();
  if (place == ordered.end() || !view.catalog.cluster_queues.contains({.name = explanation.cluster_queue}))
    return;
  explanation.position = static_cast<std::size_t>(place - ordered.begin()) + 1;
  for (auto at = ordered.begin(); at != place && explanation.ahead.size() < 3; ++at)
    explanation.ahead.push_back(at->ticket.key);
}

/// Those whose quota or Nodes the workload could use, in one of `flavors`.
std::vector<Key> stopping_around(const ClusterView& view, const WorkloadStates& states,
                                 const std::string& cluster_queue, const std::set<std::string>& flavors) {
  const auto root = view.root_of(cluster_queue);
  const auto placed = placed_flavors_of(view, cluster_queue);
  std::vector<Key> stopping;
  for (const auto& [key, state] : states) {
    const auto* reserving = std::get_if<ReservingWorkload>(&state);
    if (!reserving || !reserving->is_giving_way()) continue;
    const bool shares_quota = view.root_of(reserving->admission.cluster_queue) == root;
    const auto is_shared = [&](const std::string& flavor) {
      return flavors.contains(flavor) && (shares_quota || std::ranges::any_of(placed, [&](const auto& each) {
                                            return each->metadata.name == flavor;
                                          }));
    };
    if (std::ranges::any_of(flavor_names(reserving->admission), is_shared)) stopping.push_back(key);
  }
  return stopping;
}

std::vector<Key> held_by(const reason::OverUserLimit& limit, const WorkloadStates& states,
                         const std::string& cluster_queue) {
  std::multimap<Quantity, Key, std::greater<>> largest_first;
  for (const auto& [key, state] : states) {
    const auto* reserving = std::get_if<ReservingWorkload>(&state);
    if (!reserving || reserving->user != limit.user || reserving->admission.cluster_queue != cluster_queue)
      continue;
    if (const auto amount = value_of(total_usage(reserving->admission), limit.resource); !amount.is_zero())
      largest_first.emplace(amount, key);
  }
  std::vector<Key> keys;
  keys.reserve(largest_first.size());
  for (const auto& entry : largest_first) keys.push_back(entry.second);
  return keys;
}

void explain_unqueued(const ClusterView& view, const WorkloadStates& states, Explanation& explanation,
                      Time now) {
  const auto& workload = *explanation.workload;
  const auto relatives = view.relatives_of(workload);
  explanation.cause = relatives.successor ? reason::BeingDeleted{} : why_not_queued(workload, relatives);
  const auto measurement = Footprint::measure(workload, view.inputs, view.configuration.resources);
  if (const auto* problem = std::get_if<Unmeasurable>(&measurement); problem && !why_not_queued(workload))
    explanation.cause = reason::InvalidRequests{problem->message};
  explanation.remedies = find_remedies(view, states, explanation.key(), {}, now);
  if (!std::holds_alternative<reason::BackingOff>(*explanation.cause)) return;
  const auto requeued = view.state_of({share(Workload{workload.metadata, workload.spec})});
  if (const auto* pending = std::get_if<PendingWorkload>(&requeued))
    look_at_idle_cluster(view, *pending, explanation, now);
}

void count_siblings(const ClusterView& view, const Trial& trial, Explanation& explanation) {
  const auto* owner = explanation.workload->metadata.controller();
  if (!owner || is_elastic(explanation.workload->metadata)) return;
  for_each_in(view.workloads, explanation.key().namespace_,
              [&](const Key& key, const ClusterView::Listed& listed) {
                const auto* other = listed.workload->metadata.controller();
                if (!other || other->uid != owner->uid) return;
                ++explanation.siblings;
                explanation.siblings_that_fit += trial.holds_quota(key) ? 1 : 0;
              });
}

void explain_waiting(const ClusterView& view, Explanation& explanation, Time now) {
  const auto key = explanation.key();
  const auto& queue = explanation.cluster_queue;
  const auto states = states_around(view, queue);
  const auto* pending = std::get_if<PendingWorkload>(&states.at(key));
  if (!pending) return explain_unqueued(view, states, explanation, now);
  const auto queued = as_queued(*pending, states);
  explanation.footprint = queued.footprint;
  find_position(view, explanation);
  const Trial as_it_stands(view, states, now);
  const auto* reserving = std::get_if<ReservingWorkload>(&as_it_stands.state_of(key));
  explanation.fits_now = reserving != nullptr;
  explanation.checks =
      (reserving ? view.catalog.requirements_while_reserving(pending->local_queue, reserving->admission)
                 : view.catalog.requirements_while_pending(pending->local_queue))
          .checks;
  explanation.needs_worker =
      std::ranges::any_of(explanation.checks, [&](const auto& name) { return dispatches(view, name); });
  explanation.victims = as_it_stands.victims_of(explanation.workload->metadata.uid);
  explanation.shrunk = as_it_stands.shrunk_by(explanation.workload->metadata.uid);
  auto& lacks = explanation.lacks;
  if (!reserving) lacks.flavors = outlook_of(queued, queue, as_it_stands.scheduler(), view.configuration, now);
  auto usable = reserving ? flavor_names(reserving->admission) : std::set<std::string>{};
  for (const auto& outlook : lacks.flavors) {
    if (outlook.mismatch.empty()) usable.insert(outlook.flavor);
  }
  explanation.stopping = stopping_around(view, states, queue, usable);
  std::erase(explanation.stopping, Key{key.namespace_, pending->replaces});
  std::erase_if(explanation.victims, [&](const Key& each) { return contains(explanation.stopping, each); });
  count_siblings(view, as_it_stands, explanation);
  if (explanation.fits_now) return;
  explanation.cause = as_it_stands.why_waiting(key);
  const auto* cause = explanation.cause ? &*explanation.cause : nullptr;
  // The stored promise counts for more, because the scheduler that runs knows who had one first.
  if (const auto* promise = std::get_if<reason::StartPromise>(cause); promise && !explanation.promise)
    explanation.promise = *promise;
  lacks.budgets = budget_shortfalls(view, queued, queue, now);
  if (const auto* limit = std::get_if<reason::OverUserLimit>(cause))
    lacks.held_by_user = held_by(*limit, states, queue);
  look_at_idle_cluster(view, *pending, explanation, now);
  explanation.remedies = find_remedies(view, states, key, lacks, now);
}

PodHealth pod_health_of(const ClusterView& view, const Workload& workload) {
  const auto* ready = find_condition(workload.status.conditions, names::pods_ready);
  const auto job = value_of(view.jobs, job_of(workload).value_or(Key{}));
  PodHealth health{.timeout = readiness_timeout_of(workload.status, view.configuration),
                   .are_unready = ready && ready->status != "True",
                   .were_ready = ready && ready->reason == "WaitForRecovery",
                   .failed_nodes = failed_nodes_of(view, workload),
                   .is_suspended = job && job->spec.suspend};
  health.are_unready = health.are_unready || health.timeout;
  // This cluster's Nodes and Job tell nothing of Pods on a worker.
  if (!workload.status.cluster_name.empty()) return {health.timeout, health.are_unready, health.were_ready};
  if (!health.are_unready || health.were_ready) return health;
  for (const auto& assignment : workload.status.admission->pod_set_assignments) {
    const auto* pod_set = named(workload.spec.pod_sets, assignment.name);
    for (const auto& [resource, flavor] : assignment.flavors) {
      const auto amount = pod_set ? value_of(pod_requests(pod_set->template_.spec), resource) : Quantity{};
      if (auto pod = oversized_in(view, flavor, {{resource, amount}})) health.oversized = std::move(pod);
    }
  }
  return health;
}

}  // namespace

bool Explanation::may_start_by_itself() const {
  return phase == Phase::Waiting && visibility == Visibility::Whole && !is_never_dispatched &&
         (fits_now || idle.fits);
}

Prognosis prognosis_of(const Explanation& explanation, Time now) {
  if (explanation.is_never_dispatched) return Prognosis::NeverFits;
  if (explanation.phase == Phase::Running || explanation.phase == Phase::Finished) return Prognosis::Starts;
  if (!explanation.never_fits.empty()) return Prognosis::NeverFits;
  if (!explanation.is_supposed) return Prognosis::Waits;
  if (explanation.visibility != Visibility::Whole && !explanation.cause) return Prognosis::Unknown;
  return explanation.fits_now && explanation.checks.empty() && !explanation.waits_for_pods(now)
             ? Prognosis::Starts
             : Prognosis::Waits;
}

Explanation explain(const ClusterView& view, const Key& workload, Time now, Visibility visibility) {
  const auto& object = view.workloads.at(stand_in_for(view, *view.workloads.at(workload).workload)).workload;
  Explanation explanation{object, visibility, phase_of(*object), view.cluster_queue_of(*object)};
  explanation.eviction = last_eviction_of(view, *object);
  explanation.promise = promise_of(*object);
  explanation.times = running_times_of(view, *object, now);
  explanation.whereabouts = whereabouts_of(view, *object);
  explanation.is_never_dispatched = is_never_dispatched(view, *object);
  if (const auto earlier = view.grows_from(*object))
    explanation.grows_from = pod_count(current_charge(*earlier));
  if (explanation.phase == Phase::Running) explanation.pods = pod_health_of(view, *object);
  if (explanation.phase != Phase::Waiting && explanation.phase != Phase::Inactive) return explanation;
  if (visibility != Visibility::Whole) {
    explain_in_part(view, explanation, now);
    return explanation;
  }
  explain_waiting(view, explanation, now);
  if (!explanation.fits_now) look_past_stops(view, explanation, now);
  return explanation;
}

}  // namespace oncue
