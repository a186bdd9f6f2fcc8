#pragma once

#include "core/model/workload.hpp"

// A job asks for a topology in the annotations of its pod template.
namespace oncue {

/// Leaves out what cannot be read. Validation has refused that.
TopologyRequest requested_topology(const Labels& annotations);

}  // namespace oncue
