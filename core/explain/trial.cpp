#include "core/explain/trial.hpp"

#include "core/common/lookup.hpp"
#include "core/quota/budgets.hpp"
#include "core/scheduling/queues/tree_plan.hpp"

namespace oncue {

WorkloadStates states_around(const ClusterView& view, const std::string& cluster_queue) {
  std::set<std::string> queues{cluster_queue};
  bool on_nodes = false;
  const auto plan = plan_tree(view.catalog, {ClusterQueue::kind, {.name = cluster_queue}}).value_or(TreePlan{});
  for (const auto& member : plan.members) {
    if (member.queue) queues.insert(member.name);
    on_nodes = on_nodes || !member.placed_flavors.empty();
  }
  const bool everything =
      on_nodes || is_budgeted(view.catalog, cluster_queue) || admits_one_at_a_time(view.configuration);
  WorkloadStates states;
  for (const auto& [key, listed] : view.workloads) {
    if (!listed.workload->status.finished() &&
        (everything || queues.contains(view.cluster_queue_of(*listed.workload))))
      states.emplace_hint(states.end(), key, view.state_of(listed));
  }
  return states;
}

Trial::Trial(const ClusterView& view, WorkloadStates states, Time now)
    : view_(view), now_(now), states_(std::move(states)), scheduler_(view.configuration) {
  for (const auto& [subject, object] : view.surroundings) scheduler_.observe({object}, now);
  for (const auto& [key, state] : states_) scheduler_.update(key, state);
  for (const auto& [key, deletions] : pod_deletions_) {
    const auto* listed = lookup(view.workloads, key);
    const bool left_out = listed && listed->workload->status.reserved() && !holds_quota(key);
    for (const auto& deletion : deletions) {
      if (left_out || metadata_of(deletion.object).deletion_timestamp) scheduler_.observe(deletion, now);
    }
  }
  for (const auto& [key, state] : states_) {
    const auto* reserving = std::get_if<ReservingWorkload>(&state);
    if (reserving && reserving->evicting) requeue(key, std::string(reserving->preempted_by));
  }
  settle();
}

void Trial::remove_pods(const Key& workload) {
  for (const auto& deletion : value_of(pod_deletions_, workload)) scheduler_.observe(deletion, now_);
}

void Trial::put(const Key& key, WorkloadState state) {
  if (!std::holds_alternative<ReservingWorkload>(state)) remove_pods(key);
  scheduler_.update(key, states_[key] = std::move(state));
}

void Trial::requeue(const Key& key, const std::string& preemptor) {
  const auto& listed = view_.workloads.at(key);
  auto released = *(changed_.contains(key) ? changed_.at(key) : listed.workload);
  released.status.admission.reset();
  auto state = view_.state_of({share(std::move(released)), listed.arrival});
  if (auto* pending = std::get_if<PendingWorkload>(&state)) {
    pending->ticket.revision = ++last_revision_;
    if (!preemptor.empty()) pending->preempted_by = preemptor;
  }
  victims_[preemptor].push_back(key);
  put(key, std::move(state));
}

void Trial::settle() {
  for (auto output = scheduler_.decide(now_); !output.decisions.empty(); output = scheduler_.decide(now_)) {
    for (const auto& decision : output.decisions) carry_out(decision);
    if (only_move_pods(output.decisions)) break;
  }
}

void Trial::carry_out(const Decision& decision) {
  const auto& key = ticket_of(decision).key;
  auto& state = states_.at(key);
  apply_decision(decision, state);
  if (const auto* preempt = std::get_if<Preempt>(&decision)) requeue(key, preempt->preemptor.uid);
  if (std::holds_alternative<Displace>(decision)) requeue(key, "");
  if (std::holds_alternative<Reserve>(decision)) {
    auto started = std::get<ReservingWorkload>(state);
    started.admitted = started.pods_ready = started.checks_passed = true;
    started.admitted_at = started.reserved_at;
    put(key, std::move(started));
  }
}

void Trial::change(const std::vector<Object>& objects, const std::vector<Key>& ended) {
  for (const auto& key : ended) put(key, {});
  for (const auto& object : objects) {
    if (const auto workload = Change{object}.as<Workload>()) {
      changed_[workload->metadata.key()] = workload;
      requeue(workload->metadata.key(), "");
    } else {
      scheduler_.observe({object}, now_);
    }
  }
  settle();
}

bool Trial::holds_quota(const Key& workload) const {
  const auto* state = lookup(states_, workload);
  return state && std::holds_alternative<ReservingWorkload>(*state);
}

std::string Trial::why_waiting(const Key& workload) const {
  const auto why = scheduler_.why_pending(workload, now_);
  return why ? describe(*why) : "";
}

std::vector<Key> Trial::victims_of(const std::string& uid) const { return value_of(victims_, uid); }

std::string why_it_never_fits(const ClusterView& view, const PendingWorkload& pending, Time now) {
  const auto& catalog = view.catalog;
  if (catalog.closed(pending.local_queue)) return {};
  const auto queue = value_of(catalog.cluster_queues,
                              Key{.name = catalog.local_queues.at(pending.local_queue)->spec.cluster_queue});
  if (!queue || catalog.inactivity(*queue)) return {};
  const auto why_waiting_in = [&](const ClusterView& idle) {
    return Trial(idle, {{pending.ticket.key, pending}}, std::max(now, view.maintenance_end()))
        .why_waiting(pending.ticket.key);
  };
  if (catalog.budgets.empty()) return why_waiting_in(view);
  auto unspent = view;
  // A budget with fixed dates ends, and any other renews.
  for (const auto& [key, budget] : catalog.budgets)
    unspent.observe({share(Budget{budget->metadata, budget->spec}), !budget->spec.period});
  return why_waiting_in(unspent);
}

}  // namespace oncue
