#pragma once

#include "core/model/placement.hpp"
#include "core/schema/findings.hpp"

namespace oncue {

/// Checks that the slices of a `topologyAssignment` agree with its levels, as `expand` needs them to.
void check_assignment_slices(const TopologyAssignment& assignment, const std::string& path, Findings& findings);

}  // namespace oncue
