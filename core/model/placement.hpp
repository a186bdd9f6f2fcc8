#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace oncue {

struct IndividualValues {
  std::string prefix;
  std::vector<std::string> roots;
  std::string suffix;

  bool operator==(const IndividualValues&) const = default;
};

struct LevelValues {
  std::optional<std::string> universal;
  std::optional<IndividualValues> individual;

  bool operator==(const LevelValues&) const = default;
};

struct PodCounts {
  std::optional<std::int32_t> universal;
  std::vector<std::int32_t> individual;

  bool operator==(const PodCounts&) const = default;
};

struct AssignmentSlice {
  std::int32_t domain_count = 0;
  std::vector<LevelValues> values_per_level;
  PodCounts pod_counts;

  bool operator==(const AssignmentSlice&) const = default;
};

/// A Placement, in the compact form that the API has.
struct TopologyAssignment {
  std::vector<std::string> levels;
  std::vector<AssignmentSlice> slices;

  bool operator==(const TopologyAssignment&) const = default;
};

/// Names a domain by a label value for each level.
using DomainPath = std::vector<std::string>;

/// Where the pods of one pod set go. Ranks follow the order of `domains`.
struct Placement {
  struct Entry {
    DomainPath path;
    std::int32_t pods = 0;

    bool operator==(const Entry&) const = default;
  };

  /// Only the hostname label, where that is the lowest level.
  std::vector<std::string> levels;
  std::vector<Entry> domains;

  bool by_host() const;
  bool operator==(const Placement&) const = default;
};

TopologyAssignment compact(const Placement& placement);
/// The assignment must have passed validation.
Placement expand(const TopologyAssignment& assignment);

}  // namespace oncue
