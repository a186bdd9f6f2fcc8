#include "core/schema/assignment_slices.hpp"

namespace oncue {
namespace {

void check_slice(const AssignmentSlice& slice, std::size_t levels, const std::string& path,
                 Findings& findings) {
  const auto once = [&](bool universal, std::optional<std::size_t> individual, const char* field) {
    if (universal ? !individual : individual == slice.domain_count) return;
    findings.refuse(path + field, "Invalid value: give either universal, or one individual for each domain");
  };
  if (slice.values_per_level.size() != levels) {
    findings.refuse(path + ".valuesPerLevel", "Invalid value: must have one entry for each level");
  }
  bool distinct = slice.domain_count == 1;
  for (const auto& [universal, each] : slice.values_per_level) {
    once(universal.has_value(), each ? std::optional(each->roots.size()) : std::nullopt, ".valuesPerLevel");
    distinct = distinct || each;
  }
  if (!distinct)
    findings.refuse(path + ".domainCount", "Invalid value: must be 1 when every level is universal");
  const auto& counts = slice.pod_counts;
  once(counts.universal.has_value(),
       counts.individual.empty() ? std::nullopt : std::optional(counts.individual.size()), ".podCounts");
}

}  // namespace

void check_assignment_slices(const TopologyAssignment& assignment, const std::string& path,
                             Findings& findings) {
  for (std::size_t index = 0; index < assignment.slices.size(); ++index) {
    check_slice(assignment.slices[index], assignment.levels.size(), item_path(path + ".slices", index),
                findings);
  }
}

}  // namespace oncue
