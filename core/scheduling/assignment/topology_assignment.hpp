#pragma once

#include "core/scheduling/assignment/nomination.hpp"

namespace oncue {

/// Finds domains for the nomination's pods, and victims if quota or node room needs any. Victims are chosen
/// only if the pods can then be placed. Returns the shortage if the nodes have no room.
std::optional<Shortage> assign_topology(const CycleState& cycle, Nomination& nomination, Horizon horizon);

}  // namespace oncue
