#include "core/model/extra_usage.hpp"

#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {

std::string format_extra_usage(const std::vector<PodSetRequest>& extra) {
  std::vector<std::string> entries;
  for (const auto& [pod_set, resources] : extra) {
    for (const auto& [resource, amount] : resources)
      entries.push_back(fmt::format("{}:{}={}", pod_set, resource, amount.text()));
  }
  return joined(entries, ",");
}

std::vector<PodSetRequest> extra_usage_of(const Workload& workload) {
  const auto* text = lookup(workload.metadata.annotations, names::extra_usage_annotation);
  if (!text) return {};
  std::vector<std::string> entries;
  boost::split(entries, *text, [](char symbol) { return symbol == ','; });
  std::map<std::string, Resources> by_pod_set;
  for (const auto& entry : entries) {
    std::vector<std::string> parts;
    boost::split(parts, entry, [](char symbol) { return symbol == ':' || symbol == '='; });
    const auto amount = parts.size() == 3 ? Quantity::parse(parts[2]) : std::nullopt;
    if (amount > Quantity{}) by_pod_set[parts[0]][parts[1]] = *amount;
  }
  std::vector<PodSetRequest> extra;
  extra.reserve(by_pod_set.size());
  for (auto& [pod_set, resources] : by_pod_set) extra.push_back({pod_set, std::move(resources)});
  return extra;
}

Admission current_charge(const Workload& workload) {
  auto admission = *workload.status.admission;
  const auto extra = extra_usage_of(workload);
  for (auto& assignment : admission.pod_set_assignments) {
    const auto* pod_set = named(workload.spec.pod_sets, assignment.name);
    if (!pod_set) continue;
    const auto granted = assignment.count.value_or(pod_set->count);
    const auto needed = workload.pods_needed(*pod_set);
    assignment.count = std::min(granted, needed);
    const auto* more = named(extra, assignment.name);
    for (auto& [resource, amount] : assignment.resource_usage) {
      if (needed < granted) amount = amount / granted * needed;
      if (more) amount += value_of(more->resources, resource);
    }
  }
  return admission;
}

}  // namespace oncue
