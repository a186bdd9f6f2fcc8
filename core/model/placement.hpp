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

/// Kueue's `topologyAssignment`: a `Placement` in the API's compressed form.
struct TopologyAssignment {
  std::vector<std::string> levels;
  std::vector<AssignmentSlice> slices;

  bool operator==(const TopologyAssignment&) const = default;
};

/// Names a topology domain by its node label value at each level.
using DomainPath = std::vector<std::string>;

/// How many pods of one pod set go in each topology domain. Pods with an index fill `domains` in order.
struct Placement {
  struct Entry {
    DomainPath path;
    std::int32_t pods = 0;

    bool operator==(const Entry&) const = default;
  };

  /// Node label keys. If the Topology's lowest level is the hostname, only that one.
  std::vector<std::string> levels;
  std::vector<Entry> domains;

  bool by_host() const;
  bool operator==(const Placement&) const = default;
};

TopologyAssignment compact(const Placement& placement);
/// `assignment` must have passed validation, because its lists are indexed without bounds checks.
Placement expand(const TopologyAssignment& assignment);

}  // namespace oncue
