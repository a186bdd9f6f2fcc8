#pragma once

#include "core/model/queues.hpp"
#include "core/topology/shape.hpp"

namespace oncue {

/// Why the pods could not run on the flavor's nodes, if so. Only the label keys that the flavor sets are
/// compared: about other keys it says nothing.
std::optional<std::string> mismatch(const NodeNeeds& pods, const ResourceFlavor& flavor);

/// Why a flavor cannot give the pods the placement that they ask for, if so. Pods that ask for none are placed
/// only in a queue that has no other flavors. `tree` is null for a flavor without a topology.
std::optional<std::string> topology_mismatch(const NodeNeeds& pods, const std::string& flavor,
                                             const DomainTree* tree, bool only_topology);

}  // namespace oncue
