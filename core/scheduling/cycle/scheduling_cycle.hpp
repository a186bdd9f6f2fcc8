#pragma once

#include "core/scheduling/cycle/round.hpp"

namespace oncue {

/// Admits and preempts in one cohort tree until nothing more can be done. It appends its `Reserve` and
/// `Preempt` decisions, which it has also applied to the cache.
///
/// It works in rounds, each like one of Kueue's cycles: the head of every ClusterQueue is nominated on the same
/// state, and the heads then take turns in `HeadOrder`.
void run_cycle(CohortTree& tree, const CycleContext& context, const RoundSource& rounds,
               std::vector<Decision>& decisions);

}  // namespace oncue
