#pragma once

#include <variant>

#include "core/model/configuration.hpp"
#include "core/model/devices.hpp"
#include "core/model/object.hpp"

namespace oncue {

/// The cluster's devices, and the ways to ask for them.
class DeviceCatalog {
 public:
  /// Amounts by the name under which quota is kept, or what keeps them from being counted.
  using Cost = std::variant<std::string, Resources>;

  /// False if the change is of another kind.
  bool observe(const Change& change);

  /// Null unless a class stands behind the extended resource.
  const DeviceClass* class_backing(const std::string& resource) const;
  /// What one claim from a template costs. `mappings` must be the same in every call.
  const Cost& cost_of(const Key& claim_template, const std::vector<DeviceClassMapping>& mappings) const;

 private:
  Objects<DeviceClass> classes_;
  Objects<ResourceClaimTemplate> templates_;
  Objects<ResourceSlice> slices_;
  /// Finding a cost can take a look at every device, and many workloads share a template.
  mutable std::map<Key, Cost> costs_;
};

const DeviceClassMapping* mapping_of(const std::string& device_class,
                                     const std::vector<DeviceClassMapping>& mappings);

}  // namespace oncue
