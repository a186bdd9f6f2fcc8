#pragma once

#include "core/quota/footprint.hpp"

namespace oncue {

struct DeviceCharges {
  /// By the resource name that ClusterQueues give quota for.
  Resources amounts;
  /// Extended resources that a DeviceClass backs. `amounts` takes their place.
  std::vector<std::string> replaced;
};

/// Whether the pod has a claim, or asks for a resource that a DeviceClass backs.
bool uses_devices(const PodSpec& pod, const FootprintInputs& inputs);

/// The quota that one pod's DRA devices cost. `requests` must be the whole pod's totals, so that each resource
/// is summed over the containers before several are mapped to one name.
std::variant<Unmeasurable, DeviceCharges> device_charges(const PodSpec& pod, const Resources& requests,
                                                         const std::string& namespace_name,
                                                         const FootprintInputs& inputs,
                                                         const std::vector<DeviceClassMapping>& mappings);

}  // namespace oncue
