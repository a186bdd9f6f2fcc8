#pragma once

#include "core/scheduling/filters.hpp"
#include "core/scheduling/requeuer.hpp"
#include "core/scheduling/workload_cache.hpp"

namespace oncue {

/// What a cycle needs from outside its cohort tree.
struct CycleContext {
  const Configuration& configuration;
  const Catalog& catalog;
  const Filters& filters;
  NodeCache& node_cache;
  WorkloadCache& cache;
  Requeuer& requeuer;
  const UsageOf& usage_of;
  Time now;
};

/// Admits and preempts in one cohort tree until nothing more can be done. It appends its `Reserve` and
/// `Preempt` decisions, which it has also applied to the cache.
///
/// It works in rounds, each like one of Kueue's cycles: the head of every ClusterQueue is nominated on the same
/// state, and the heads then take turns in `HeadOrder`.
void run_cycle(CohortTree& tree, const CycleContext& context, std::vector<Decision>& decisions);

/// The workload that the queue would try next. Null if there is none, or if the queue is inactive.
const PendingWorkload* head_of(const ClusterQueueState& queue, const CycleContext& context);

}  // namespace oncue
