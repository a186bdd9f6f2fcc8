#pragma once

#include "core/schema/json.hpp"

namespace oncue {

/// The same eight digits as Kueue gives to the fields of a pod's spec that bear on where it may run. They name
/// the pod sets of a group.
std::string shape_of(const Json& pod_spec);

}  // namespace oncue
