#pragma once

#include "core/model/workload.hpp"

// A job asks for a topology in the annotations of its pod template.
namespace oncue {

/// Leaves out what cannot be read. Validation has refused that.
TopologyRequest requested_topology(const Labels& annotations);

/// The same, with the labels by which pods are ranked taken from `ranking`. Empty if neither says anything.
std::optional<TopologyRequest> topology_request(const Labels& annotations, const TopologyRequest& ranking);

}  // namespace oncue
