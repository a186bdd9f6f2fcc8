#pragma once

#include "core/model/metadata.hpp"
#include "core/model/quantity.hpp"

// Dynamic Resource Allocation.
namespace oncue {

struct DeviceClassSpec {
  std::string extended_resource_name;
};

struct DeviceClass {
  static constexpr std::string_view kind = "DeviceClass";
  Metadata metadata;
  DeviceClassSpec spec;
};

struct ExactDeviceRequest {
  std::string device_class_name;
  std::string allocation_mode;
  std::int64_t count = 1;
  bool admin_access = false;
};

struct DeviceRequest {
  std::string name;
  std::optional<ExactDeviceRequest> exactly;
};

struct DeviceClaim {
  std::vector<DeviceRequest> requests;
};

struct ResourceClaimSpec {
  DeviceClaim devices;
};

struct ResourceClaimTemplateSpec {
  ResourceClaimSpec spec;
};

struct ResourceClaimTemplate {
  static constexpr std::string_view kind = "ResourceClaimTemplate";
  Metadata metadata;
  ResourceClaimTemplateSpec spec;
};

}  // namespace oncue
