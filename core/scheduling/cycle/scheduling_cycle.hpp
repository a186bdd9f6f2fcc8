#pragma once

#include <functional>

#include "core/scheduling/cycle/head_order.hpp"

namespace oncue {

/// What a pass needs from beyond its tree.
struct CycleContext {
  const Configuration& configuration;
  const Catalog& catalog;
  NodeCache& node_cache;
  UsageOf usage_of;
  Time now;
  /// False while `blockAdmission` waits for another workload's pods.
  std::function<bool()> may_reserve;
  /// Must move the applicant from its line to its queue's tenants.
  std::function<void(const PendingWorkload&, Admission)> reserve;
  std::function<void(Preempt)> preempt;
};

/// Decides all that can be decided in one tree, in rounds. In each, the head of every queue is nominated on the
/// same state, and the heads then take turns.
void run_cycle(CohortTree& tree, const CycleContext& context);

/// The applicant, as it stands once it has that admission.
ReservingWorkload as_reserving(const PendingWorkload& pending, Admission admission, Time now);

/// The applicant whose turn it is in an open queue, or null.
const PendingWorkload* head_of(const ClusterQueueState& queue, const CycleContext& context);

/// Why an applicant still waits after a pass. `head` is that of its queue.
PendingReason why_waiting(const ClusterQueueState& queue, const PendingWorkload& pending,
                          const PendingWorkload* head);

/// Ends a preemptor's hold and its place at the head.
void dismiss_preemptor(ClusterQueueState& queue);

/// Wakes the workloads that could use the resources of `freed`.
void requeue_for(CohortTree& tree, const Resources& freed);

}  // namespace oncue
