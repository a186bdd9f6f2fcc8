#pragma once

#include "core/scheduling/cycle/cycle_context.hpp"

namespace oncue {

/// Makes a tree's promises anew, from the time limits of what runs. If they have changed, it requeues the
/// workloads that they held back, and returns true.
bool renew_promises(CohortTree& tree, const CycleContext& context);

}  // namespace oncue
