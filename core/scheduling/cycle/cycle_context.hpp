#pragma once

#include "core/scheduling/assignment/nomination.hpp"
#include "core/scheduling/filters.hpp"
#include "core/scheduling/promises/passing.hpp"
#include "core/scheduling/requeuer.hpp"
#include "core/scheduling/workload_cache.hpp"

namespace oncue {

/// What a cycle needs from outside its cohort tree.
struct CycleContext {
  const Configuration& configuration;
  const Catalog& catalog;
  const Filters& filters;
  NodeCache& node_cache;
  CohortForest& forest;
  WorkloadCache& cache;
  Requeuer& requeuer;
  const UsageOf& usage_of;
  Time now;
  /// Whether any workload has been nominated with this context.
  mutable bool has_nominated = false;

  CycleState state_for(ClusterQueueState& queue, const PendingWorkload& pending) const {
    return {pending, queue, node_cache, configuration, usage_of, filters, now, cache.unready()};
  }

  /// Those that a workload of this queue must keep.
  Promises promises_for(const ClusterQueueState& queue) const;
  /// Appends the promises of the other trees that keep room on nodes.
  void add_foreign_promises(const CohortTree& tree, Promises& promises) const;

  /// Gives each new class of an active queue its assessment.
  void assess_new(ClusterQueueState& queue) const;
  /// The workload must have its assessment. It also tells the `Requeuer` when a victim's protection ends.
  Nomination nominate(const CycleState& cycle, Horizon horizon = Horizon::Now) const;
};

}  // namespace oncue
