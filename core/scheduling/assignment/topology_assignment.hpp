#pragma once

#include "core/scheduling/assignment/nomination.hpp"

namespace oncue {

/// Finds nodes for a choice of flavors, and victims if quota or nodes need any. Nobody is named a victim unless
/// the pods can then be placed. Returns the shortage if it is the nodes that stand in the way.
std::optional<Shortage> assign_topology(const CycleState& cycle, Nomination& nomination, Horizon horizon);

}  // namespace oncue
