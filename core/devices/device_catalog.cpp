#include "core/devices/device_catalog.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/devices/device_filter.hpp"

namespace oncue {
namespace {

using expression::Error;

/// A driver's devices, from each pool that has all the ResourceSlices of its newest generation.
std::vector<const Device*> devices_of(const std::string& driver, const Objects<ResourceSlice>& slices) {
  std::map<std::string, std::map<std::int64_t, std::vector<const ResourceSliceSpec*>>> pools;
  for (const auto& [key, slice] : slices) {
    const auto& spec = slice->spec;
    if (spec.driver == driver) pools[spec.pool.name][spec.pool.generation].push_back(&spec);
  }
  std::vector<const Device*> devices;
  for (const auto& [name, generations] : pools) {
    const auto& newest = generations.rbegin()->second;
    if (std::ssize(newest) != newest.front()->pool.resource_slice_count) continue;
    for (const auto* slice : newest) {
      for (const auto& device : slice->devices) devices.push_back(&device);
    }
  }
  return devices;
}

/// Which device a pod gets is not known yet, so each is charged as the matching device that consumes most.
Quantity counter_charge(const ExactDeviceRequest& request, const DeviceClass& device_class,
                        const CounterSource& source, const Objects<ResourceSlice>& slices) {
  DeviceFilter filter;
  filter.add({source.device_selector});
  filter.add(device_class.spec.selectors);
  filter.add(request.selectors);
  std::int64_t matches = 0;
  std::optional<Quantity> dearest;
  for (const auto* device : devices_of(source.driver, slices)) {
    if (!filter.passes(source.driver, *device)) continue;
    ++matches;
    for (const auto& use : device->consumes_counters) {
      if (const auto* counter = lookup(use.counters, source.name))
        dearest = std::max(counter->value, dearest.value_or(Quantity{}));
    }
  }
  if (matches < request.count)
    throw Error(
        fmt::format("insufficient matching devices: {} match, and it asks for {}", matches, request.count));
  if (!dearest) throw Error(fmt::format("no matching device consumes counter {}", source.name));
  return dearest->rounded_up_to(Quantity::of(1)) * request.count;
}

void charge(const DeviceRequest& request, const std::vector<DeviceClassMapping>& mappings,
            const Objects<DeviceClass>& classes, const Objects<ResourceSlice>& slices, Resources& amounts) {
  if (!request.exactly) throw Error("firstAvailable is not supported; use exactly");
  const auto& exactly = *request.exactly;
  const auto& class_name = exactly.device_class_name;
  if (exactly.admin_access) throw Error("adminAccess is not supported");
  if (exactly.allocation_mode == "All") throw Error("allocationMode All is not supported; give a count");
  const auto* mapping = mapping_of(class_name, mappings);
  if (!mapping)
    throw Error(
        fmt::format("DeviceClass {} is not mapped; add it to resources.deviceClassMappings", class_name));
  if (mapping->sources.empty()) {
    amounts[mapping->name] += Quantity::of(exactly.count);
    return;
  }
  const auto device_class = value_of(classes, Key{.name = class_name});
  if (!device_class) throw Error(fmt::format("DeviceClass {} doesn't exist", class_name));
  for (const auto& each : mappings) {
    if (!contains(each.device_class_names, class_name)) continue;
    for (const auto& source : each.sources)
      amounts[each.name] += counter_charge(exactly, *device_class, source.counter, slices);
  }
}

}  // namespace

const DeviceClassMapping* mapping_of(const std::string& device_class,
                                     const std::vector<DeviceClassMapping>& mappings) {
  const auto at = std::ranges::find_if(
      mappings, [&](const auto& mapping) { return contains(mapping.device_class_names, device_class); });
  return at == mappings.end() ? nullptr : &*at;
}

bool DeviceCatalog::observe(const Change& change) {
  if (!change.apply_to(classes_) && !change.apply_to(templates_) && !change.apply_to(slices_)) return false;
  costs_.clear();
  return true;
}

/// Where several classes back one resource, Kubernetes takes the newest, then the first by name.
const DeviceClass* DeviceCatalog::class_backing(const std::string& resource) const {
  const DeviceClass* chosen = nullptr;
  for (const auto& [key, each] : classes_) {
    if (each->spec.extended_resource_name != resource) continue;
    if (!chosen || each->metadata.creation_timestamp > chosen->metadata.creation_timestamp) chosen = each.get();
  }
  return chosen;
}

const DeviceCatalog::Cost& DeviceCatalog::cost_of(const Key& claim_template,
                                                  const std::vector<DeviceClassMapping>& mappings) const {
  if (const auto* known = lookup(costs_, claim_template)) return *known;
  auto& cost = costs_[claim_template];
  const auto found = value_of(templates_, claim_template);
  if (!found) return cost = fmt::format("ResourceClaimTemplate {} doesn't exist", claim_template.name);
  Resources amounts;
  for (const auto& request : found->spec.spec.devices.requests) {
    try {
      charge(request, mappings, classes_, slices_, amounts);
    } catch (const Error& error) {
      return cost = fmt::format("ResourceClaimTemplate {}, request {}: {}", claim_template.name, request.name,
                                error.what());
    }
  }
  return cost = std::move(amounts);
}

}  // namespace oncue
