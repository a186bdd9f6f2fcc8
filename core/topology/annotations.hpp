#pragma once

#include "core/model/workload.hpp"

// A job asks for a topology in the annotations of its pod template.
namespace oncue {

/// Ignores annotations that cannot be parsed, which validation has already refused.
TopologyRequest requested_topology(const Labels& annotations);

/// The same, with the pod index and subgroup fields taken from `ranking`. Empty if no field is set.
std::optional<TopologyRequest> topology_request(const Labels& annotations, const TopologyRequest& ranking);

}  // namespace oncue
