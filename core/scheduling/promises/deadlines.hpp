#pragma once

#include "core/scheduling/cycle/cycle_context.hpp"

// Evictions that time calls for, or calls off, with no preemptor that waits for them. Each function returns
// decisions that the caller must apply.
namespace oncue {

/// Preempts the overtakers that would otherwise still be stopping when an assured promise is due, and tells the
/// `Requeuer` when the next will be. The tree's promises must have just been renewed.
std::vector<Decision> evict_overtakers_in_time(CohortTree& tree, const CycleContext& context);

/// The next victim that is still within its notice, and whose room no workload needs any more.
std::optional<Reprieve> next_reprieve(CohortTree& tree, Time now);

}  // namespace oncue
