#pragma once

#include "core/scheduling/cycle/cycle_context.hpp"

namespace oncue {

/// A pending workload that is due a promise.
struct Claimant {
  ClusterQueueState* queue = nullptr;
  const PendingWorkload* pending = nullptr;
  Promise::Kind kind = Promise::Kind::Assured;
};

/// The head of each ClusterQueue that backfills, and each queue's first workload that waits only for the
/// minimum run time of its victims. They are in the order in which they get their promises: heads within their
/// own quota, heads that must borrow, and those preemptors. Within each kind, a workload that has a promise
/// keeps its turn. It also tells the `Requeuer` when a head will have waited for `oncue/promise-after`.
std::vector<Claimant> claimants_in(CohortTree& tree, const CycleContext& context);

/// The head that takes the place of one which would not fit even on empty nodes.
std::optional<Claimant> next_claimant(const Claimant& unfit, const CycleContext& context);

}  // namespace oncue
