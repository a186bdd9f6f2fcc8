#include "core/scheduling/requeuer.hpp"

#include "core/common/invariant.hpp"

namespace oncue {

void Requeuer::on(const QuotaReleased& event) {
  nodes_have_room_ |= event.on_nodes;
  if (!event.tree) return;
  event.tree->node_shortages.reset();
  // In a cohort even a head that cannot fit uses up its queue's turn, and so decides which queue goes first. To
  // decide as Kueue does, such workloads are requeued too.
  const auto& queues = event.tree->queues();
  for (auto* queue : queues) {
    queue->pending_queue.requeue({Prospect::Resolvable});
    if (queues.size() > 1) queue->pending_queue.requeue({Prospect::Unresolvable, Prospect::NotSelected});
  }
}

void Requeuer::on(const QueueChanged& event) {
  if (auto* tree = event.queue->tree) {
    tree->node_shortages.reset();
    tree->woken_only_by_promises = false;
  }
  mark_due(*event.queue);
}

void Requeuer::on(const QueueEdited& event) {
  event.queue->pending_queue.reorder(event.rules);
  on(QueueChanged{event.queue});
}

void Requeuer::on(const NamespaceRelabelled& event) {
  for_each_in(catalog_.local_queues, event.name, [&](const Key&, const Ref<LocalQueue>& local) {
    auto* queue = forest_.find(local->spec.cluster_queue);
    if (!queue) return;
    queue->pending_queue.reset(
        [&](const PendingWorkload& each) { return each.ticket.key.namespace_ == event.name; });
    on(QueueChanged{queue});
  });
}

void Requeuer::on(const PreemptorLeft& event) {
  const auto& queues = event.tree->queues();
  for (auto* queue : queues) {
    queue->pending_queue.requeue({Prospect::Resolvable});
    if (queues.size() > 1) queue->pending_queue.requeue({Prospect::Unresolvable});
  }
}

void Requeuer::on(const PromisesChanged& event) {
  event.tree->node_shortages.reset();
  for (auto* queue : event.tree->queues()) queue->pending_queue.requeue({Prospect::Resolvable});
}

/// Admitting a workload raises its cohort's share. Queues with `reclaimWithinCohort` may now be allowed to
/// preempt there, so their inadmissible workloads are retried. Like Kueue, this is done only if the cohort has
/// a parent.
void Requeuer::on(const CohortShareRose& event) {
  for (auto* queue : event.tree->queues()) {
    if (queue->spec().preemption.reclaim_within_cohort != PreemptionPolicy::Never)
      queue->pending_queue.requeue({Prospect::Resolvable});
  }
}

void Requeuer::on(AllPodsReady /*event*/) {
  if (!std::exchange(admission_blocked_, false)) return;
  for (auto& [name, queue] : forest_.queues()) on(QueueChanged{&queue});
}

void Requeuer::on(const RetryAt& event) {
  ensure(event.time > timers_ran_at_, "a retry lies in the future, or the scheduler would never rest");
  timers_.emplace(event.time, event.queue->name);
}

void Requeuer::requeue_for_nodes() {
  if (!nodes_have_room()) return;
  promised_nodes_moved_ = false;
  const bool has_news = std::exchange(nodes_have_room_, false);
  for (auto* tree : forest_.promising_nodes())
    tree->woken_only_by_promises = !has_news && std::ranges::none_of(tree->queues(), &ClusterQueueState::due);
  for (auto& [name, queue] : forest_.queues()) {
    if (!queue.has_topology) continue;
    queue.pending_queue.requeue({Prospect::Resolvable});
    if (queue.tree) queue.tree->requeued_for_nodes = true;
    mark_due(queue);
  }
}

void Requeuer::run_timers(Time now) {
  timers_ran_at_ = now;
  for (; !timers_.empty() && timers_.begin()->first <= now; timers_.erase(timers_.begin())) {
    auto* queue = forest_.find(timers_.begin()->second);
    if (!queue) continue;
    queue->pending_queue.requeue({Prospect::Resolvable});
    on(QueueChanged{queue});
  }
}

std::optional<Time> Requeuer::next_timer() const {
  return timers_.empty() ? std::nullopt : std::optional(timers_.begin()->first);
}

void Requeuer::mark_due(ClusterQueueState& queue) {
  if (!std::exchange(queue.due, true)) due_.push_back(&queue);
}

std::vector<ClusterQueueState*> Requeuer::take_due() {
  std::erase_if(due_, [](ClusterQueueState* queue) { return !std::exchange(queue->due, false); });
  return std::exchange(due_, {});
}

void Requeuer::note_cycle(const CohortTree& tree) {
  for (auto* queue : tree.queues()) queue->due = false;
}

}  // namespace oncue
