#include "core/shadow/choice.hpp"

#include "core/common/lookup.hpp"

namespace oncue {

void Chooser::observe(const Change& change, Time now) {
  static const auto viewed = ClusterView::kinds();
  if (const auto workload = change.as<Workload>()) {
    put(workload->metadata.key(), cluster_.state_of(workload->metadata.key()));
  } else if (!change.as<Job>() && contains(viewed, kind_of(change.object))) {
    scheduler_.observe(change, now);
  }
}

void Chooser::put(const Key& key, WorkloadState state) {
  // The scheduler would keep its own placement across an update.
  scheduler_.update(key, {});
  if (std::holds_alternative<ReservingWorkload>(state)) scheduler_.update(key, std::move(state));
}

Choice Chooser::choose(const Workload& workload, const std::map<Key, WorkloadState>& assumed, Time now) {
  const auto& view = cluster_.view();
  const auto key = workload.metadata.key();
  // Kueue has tried the workload, so whatever kept it out of its queue is over.
  Workload queued{workload.metadata, workload.spec, {.reclaimable_pods = workload.status.reclaimable_pods}};
  queued.metadata.deletion_timestamp.reset();
  queued.spec.active = true;
  if (const auto* evicted = if_true(workload.status.conditions, names::evicted))
    queued.status.conditions.push_back(*evicted);
  const auto measurement = Footprint::measure(queued, view.inputs, view.configuration.resources);
  if (const auto* problem = std::get_if<Unmeasurable>(&measurement))
    return {.reason = share<PendingReason>(reason::InvalidRequests{problem->message})};
  std::set<Key> touched{key};
  for (const auto& [other, state] : assumed) {
    put(other, state);
    touched.insert(other);
  }
  scheduler_.update(key, {});
  scheduler_.update(key, view.state_of({share(std::move(queued))}));
  return decide(key, std::move(touched), now);
}

Choice Chooser::decide(const Key& workload, std::set<Key> touched, Time now) {
  Choice choice;
  for (auto output = scheduler_.decide(now); !output.decisions.empty(); output = scheduler_.decide(now)) {
    for (const auto& decision : output.decisions) {
      const auto& key = ticket_of(decision).key;
      if (const auto* reserve = std::get_if<Reserve>(&decision)) choice.admission = reserve->admission;
      if (std::holds_alternative<Preempt>(decision)) choice.victims.insert(key);
      if (const auto* unfit = std::get_if<Unfit>(&decision); unfit && key == workload)
        choice.reason = unfit->reason;
      if (!std::holds_alternative<Restate>(decision)) touched.insert(key);
    }
    if (only_move_pods(output.decisions)) break;
  }
  for (const auto& key : touched) put(key, cluster_.state_of(key));
  return choice;
}

}  // namespace oncue
