#include "core/model/placement.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/model/names.hpp"

namespace oncue {
namespace {

LevelValues compact_level(const std::vector<Placement::Entry>& domains, std::size_t level) {
  const std::string_view first = domains.front().path[level];
  auto prefix = first.size();
  auto suffix = first.size();
  auto shortest = first.size();
  bool same = true;
  for (const auto& domain : domains) {
    const std::string_view value = domain.path[level];
    same = same && value == first;
    shortest = std::min(shortest, value.size());
    const auto head = std::ranges::mismatch(first, value).in1 - first.begin();
    const auto tail =
        std::mismatch(first.rbegin(), first.rend(), value.rbegin(), value.rend()).first - first.rbegin();
    prefix = std::min(prefix, static_cast<std::size_t>(head));
    suffix = std::min(suffix, static_cast<std::size_t>(tail));
  }
  if (same) return {.universal = std::string(first)};
  prefix = std::min(prefix, shortest - suffix);
  IndividualValues values{.prefix = std::string(first.substr(0, prefix)),
                          .suffix = std::string(first.substr(first.size() - suffix))};
  for (const auto& domain : domains) {
    const auto& value = domain.path[level];
    values.roots.push_back(value.substr(prefix, value.size() - prefix - suffix));
  }
  return {.individual = std::move(values)};
}

}  // namespace

bool Placement::by_host() const { return levels.size() == 1 && levels.front() == names::hostname_label; }

TopologyAssignment compact(const Placement& placement) {
  const auto& [levels, domains] = placement;
  if (domains.empty()) return {levels};
  AssignmentSlice slice{static_cast<std::int32_t>(domains.size())};
  for (std::size_t level = 0; level < levels.size(); ++level) {
    slice.values_per_level.push_back(compact_level(domains, level));
  }
  auto& counts = slice.pod_counts.individual;
  for (const auto& domain : domains) counts.push_back(domain.pods);
  if (std::ranges::count(counts, counts.front()) == std::ssize(counts)) slice.pod_counts = {counts.front()};
  return {levels, {std::move(slice)}};
}

Placement expand(const TopologyAssignment& assignment) {
  Placement placement{assignment.levels};
  for (const auto& slice : assignment.slices) {
    const auto& counts = slice.pod_counts;
    for (std::size_t index = 0; std::cmp_less(index, slice.domain_count); ++index) {
      auto& domain = placement.domains.emplace_back();
      domain.pods = counts.universal ? *counts.universal : counts.individual[index];
      for (const auto& [universal, each] : slice.values_per_level) {
        domain.path.push_back(each ? each->prefix + each->roots[index] + each->suffix : universal.value_or(""));
      }
    }
  }
  return placement;
}

}  // namespace oncue
