#include "core/quota/device_charges.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/model/lookup.hpp"

namespace oncue {
namespace {

const DeviceClassMapping* mapping_of(const std::string& device_class,
                                     const std::vector<DeviceClassMapping>& mappings) {
  const auto at = std::ranges::find_if(
      mappings, [&](const auto& mapping) { return contains(mapping.device_class_names, device_class); });
  return at == mappings.end() ? nullptr : &*at;
}

/// Where several classes back one resource, Kubernetes takes the newest, then the first by name.
const DeviceClass* class_backing(const std::string& resource, const Objects<DeviceClass>& classes) {
  const DeviceClass* chosen = nullptr;
  for (const auto& [key, each] : classes) {
    if (each->spec.extended_resource_name != resource) continue;
    if (!chosen || each->metadata.creation_timestamp > chosen->metadata.creation_timestamp) chosen = each.get();
  }
  return chosen;
}

/// Returns what keeps the request from being counted, if anything.
std::optional<std::string> charge(const DeviceRequest& request, const std::vector<DeviceClassMapping>& mappings,
                                  Resources& amounts) {
  if (!request.exactly) return "firstAvailable is not supported; use exactly";
  const auto& exactly = *request.exactly;
  if (exactly.admin_access) return "adminAccess is not supported";
  if (exactly.allocation_mode == "All") return "allocationMode All is not supported; give a count";
  const auto* mapping = mapping_of(exactly.device_class_name, mappings);
  if (!mapping) {
    return fmt::format("DeviceClass {} is not mapped; add it to resources.deviceClassMappings",
                       exactly.device_class_name);
  }
  amounts[mapping->name] += Quantity::of(exactly.count);
  return std::nullopt;
}

}  // namespace

bool uses_devices(const PodSpec& pod, const FootprintInputs& inputs) {
  const auto requests_one = [&](const Container& container) {
    return std::ranges::any_of(container.resources.requests, [&](const auto& request) {
      return !request.second.is_zero() && class_backing(request.first, inputs.device_classes);
    });
  };
  return !pod.resource_claims.empty() || std::ranges::any_of(pod.containers, requests_one) ||
         std::ranges::any_of(pod.init_containers, requests_one);
}

std::variant<Unmeasurable, DeviceCharges> device_charges(const PodSpec& pod, const Resources& requests,
                                                         const std::string& namespace_name,
                                                         const FootprintInputs& inputs,
                                                         const std::vector<DeviceClassMapping>& mappings) {
  DeviceCharges charges;
  for (const auto& claim : pod.resource_claims) {
    const auto& name = claim.resource_claim_template_name;
    if (name.empty()) {
      return Unmeasurable{
          fmt::format("claim {} names a ResourceClaim, which is not supported; use a template", claim.name)};
    }
    const auto found = value_of(inputs.claim_templates, Key{namespace_name, name});
    if (!found) return Unmeasurable{fmt::format("ResourceClaimTemplate {} doesn't exist", name)};
    for (const auto& request : found->spec.spec.devices.requests) {
      if (const auto problem = charge(request, mappings, charges.amounts)) {
        return Unmeasurable{
            fmt::format("ResourceClaimTemplate {}, request {}: {}", name, request.name, *problem)};
      }
    }
  }
  for (const auto& [resource, amount] : requests) {
    const auto* backing = amount.is_zero() ? nullptr : class_backing(resource, inputs.device_classes);
    if (!backing) continue;
    if (amount != amount.rounded_up_to(Quantity::of(1))) {
      return Unmeasurable{
          fmt::format("{} counts devices, so {} must be a whole number", resource, amount.text())};
    }
    const auto* mapping = mapping_of(backing->metadata.name, mappings);
    charges.amounts[mapping ? mapping->name : resource] += amount;
    charges.replaced.push_back(resource);
  }
  return charges;
}

}  // namespace oncue
