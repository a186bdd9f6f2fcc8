#include "core/scheduling/requeuer.hpp"

#include <algorithm>

#include "core/common/invariant.hpp"

namespace oncue {
namespace {

bool every_workload(const PendingWorkload& /*pending*/) { return true; }

}  // namespace

void Requeuer::on(const QuotaReleased& event) {
  nodes_have_room_ |= event.on_nodes;
  if (!event.tree) return;
  const auto needs_freed = [&](const PodSetFootprint& pods) {
    return std::ranges::any_of(event.freed, [&](const auto& each) {
      return each.first == "pods" || pods.per_pod.contains(each.first);
    });
  };
  // In a cohort even a head that cannot fit uses up its queue's turn, and so decides which queue goes first. To
  // decide as Kueue does, such workloads are requeued too.
  const bool in_cohort = event.tree->queues().size() > 1;
  for (auto* queue : event.tree->queues()) {
    if (in_cohort)
      queue->pending_queue.requeue([](const PendingWorkload&, const PendingQueue::Diagnosis&) { return true; });
    queue->pending_queue.requeue_resolvable([&](const PendingWorkload& each) {
      return std::ranges::any_of(each.footprint->pod_sets(), needs_freed);
    });
  }
}

void Requeuer::on(const QueueEdited& event) {
  event.queue->pending_queue.reset(every_workload);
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

void Requeuer::on(const PreemptorLeft& event) const {
  const bool in_cohort = event.tree->queues().size() > 1;
  for (auto* queue : event.tree->queues()) {
    queue->pending_queue.requeue([&](const PendingWorkload& each, const PendingQueue::Diagnosis& diagnosis) {
      return !diagnosis.unresolvable ||
             (in_cohort && catalog_.admits_namespace(*queue->object, each.ticket.key.namespace_));
    });
  }
}

/// Admitting a workload raises its cohort's share. Queues with `reclaimWithinCohort` may now be allowed to
/// preempt there, so their inadmissible workloads are retried. Like Kueue, this is done only if the cohort has
/// a parent.
void Requeuer::on(const CohortShareRose& event) {
  for (auto* queue : event.tree->queues()) {
    if (queue->spec().preemption.reclaim_within_cohort != PreemptionPolicy::Never)
      queue->pending_queue.requeue_resolvable(every_workload);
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

bool Requeuer::requeue_for_nodes() {
  if (!std::exchange(nodes_have_room_, false)) return false;
  for (auto& [name, queue] : forest_.queues()) {
    if (queue.has_topology) requeue_resolvable(queue);
  }
  return true;
}

void Requeuer::run_timers(Time now) {
  timers_ran_at_ = now;
  for (; !timers_.empty() && timers_.begin()->first <= now; timers_.erase(timers_.begin())) {
    if (auto* queue = forest_.find(timers_.begin()->second)) requeue_resolvable(*queue);
  }
}

std::optional<Time> Requeuer::next_timer() const {
  return timers_.empty() ? std::nullopt : std::optional(timers_.begin()->first);
}

void Requeuer::requeue_resolvable(ClusterQueueState& queue) {
  queue.pending_queue.requeue_resolvable(every_workload);
  on(QueueChanged{&queue});
}

}  // namespace oncue
