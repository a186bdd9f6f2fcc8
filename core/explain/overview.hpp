#pragma once

#include "core/explain/viewer.hpp"

namespace oncue {

/// One row of the overview: a ClusterQueue, or a cohort with the totals of its subtree, from the stored
/// statuses.
struct OverviewRow {
  struct Amounts {
    Quantity quota;
    Quantity reserved;

    Quantity borrowed() const { return excess(reserved, quota); }
  };

  Subject subject;
  /// Empty at the root.
  std::string parent;
  std::string root;
  int depth = 0;
  /// Why it admits nothing, if so.
  std::string closed;
  std::int64_t pending = 0;
  std::int64_t reserving = 0;
  std::int64_t admitted = 0;
  /// Set by `count_waiting`: the workloads without quota that are not in line, and so not `pending`.
  std::int64_t backing_off = 0;
  std::int64_t held_back = 0;
  /// When the oldest workload that has not started was created.
  std::optional<Time> oldest;
  /// By flavor and resource.
  std::map<std::pair<std::string, std::string>, Amounts> amounts;

  std::int64_t awaiting_checks() const { return reserving - admitted; }
  std::int64_t waiting() const { return pending + backing_off + held_back + awaiting_checks(); }
};

/// All cohort trees, with each cohort just before its descendants.
std::vector<OverviewRow> overview_of(const Catalog& catalog);

/// Replaces the counts by those of the view's Workloads, of which it must have all.
void count_waiting(std::vector<OverviewRow>& overview, const ClusterView& view);

/// A flavor's quota in all queues and cohorts together, beside what its Nodes have.
struct FlavorCapacity {
  std::string flavor;
  std::string resource;
  Quantity quota;
  Quantity reserved;
  /// The Nodes with the flavor's `nodeLabels`, and their `allocatable`.
  std::size_t nodes = 0;
  Quantity allocatable;
  /// The same for those that are Ready and not cordoned.
  std::size_t nodes_in_service = 0;
  Quantity in_service;
};

/// `overview` must have all the trees.
std::vector<FlavorCapacity> capacity_of(const std::vector<OverviewRow>& overview, const ClusterView& view);

/// Leaves the ClusterQueues that the viewer uses, the cohorts above them, and their flavors.
void restrict_to(const Viewer& viewer, const Catalog& catalog, std::vector<OverviewRow>& overview,
                 std::vector<FlavorCapacity>& capacity);

}  // namespace oncue
