#pragma once

#include "core/topology/node_cache.hpp"

namespace oncue {

/// For each domain of a pod set's placement, how many of its pods can no longer run there. The workload's room
/// must be booked.
///
/// A host is lost whole. A wider domain loses the pods that do not run, and that its sound nodes are too small
/// for, beside what else is placed on them. Other Pods are left out of that, since they come and go.
std::vector<std::int32_t> lost_pods(NodeCache& node_cache, const Key& workload, const std::string& pod_set,
                                    const DomainTree& tree, const Placement& placement, const NodeNeeds& needs);

}  // namespace oncue
