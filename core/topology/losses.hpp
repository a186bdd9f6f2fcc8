#pragma once

#include "core/topology/node_cache.hpp"

namespace oncue {

/// For each domain of a pod set's placement, how many of its pods can no longer run there. The placement must
/// be booked, because the bookings are what is compared with the nodes' size.
///
/// A host loses all its pods or none. A wider domain loses the pods that are not running and do not fit on its
/// healthy nodes, beside what else oncue has placed there. Other Pods are ignored, since they come and go.
std::vector<std::int32_t> lost_pods(NodeCache& node_cache, const Key& workload, const std::string& pod_set,
                                    const DomainTree& tree, const Placement& placement, const NodeNeeds& needs);

}  // namespace oncue
