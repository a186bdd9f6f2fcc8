#pragma once

#include "core/scheduling/promises/claimants.hpp"

namespace oncue {

/// Gives one claimant after another the earliest time at which it would be admitted, were the workloads gone
/// that reach their limits by then, and the earlier claimants running. A claimant that would not fit even then
/// gets no promise.
std::vector<Promise> plan_promises(CohortTree& tree, const std::vector<Claimant>& claimants,
                                   const CycleContext& context);

}  // namespace oncue
