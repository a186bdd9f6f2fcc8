#pragma once

#include "core/explain/cluster_view.hpp"

namespace oncue {

/// Whose jobs the reader of an answer may see by name. Any other job is shown only as work of its ClusterQueue.
struct Viewer {
  /// Empty for all.
  std::optional<std::set<std::string>> namespaces;

  bool sees(const std::string& namespace_name) const {
    return !namespaces || namespaces->contains(namespace_name);
  }
  /// Whether one of the viewer's LocalQueues leads to a ClusterQueue that is, or lies below, `subject`.
  bool uses(const Subject& subject, const Catalog& catalog) const;
  /// The flavors of the ClusterQueues that it uses.
  std::set<std::string> flavors_in(const Catalog& catalog) const;
};

/// Names workloads for one viewer. All text about other workloads must come from here.
class Naming {
 public:
  explicit Naming(const ClusterView& cluster, Viewer reader = {}) : view(cluster), viewer(std::move(reader)) {}

  /// False also for a placeholder from `cover_blind_spots`.
  bool shows(const Key& workload) const {
    return !workload.namespace_.empty() && viewer.sees(workload.namespace_);
  }
  /// Such as "Job team/train", or "a job in ClusterQueue speech".
  std::string title_of(const Key& workload) const { return titles_of({workload}); }
  /// Names the first `most`, and counts the others. Those that are not shown are counted by ClusterQueue.
  std::string titles_of(const std::vector<Key>& workloads, std::size_t most = 5) const;
  /// A condition's message, without the names of the workloads that are not shown.
  std::string censored(std::string message) const;

  const ClusterView& view;
  Viewer viewer;
};

}  // namespace oncue
