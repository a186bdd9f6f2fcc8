#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/explain/phase.hpp"

namespace oncue {

/// The Workloads that an object leads to, such as those of a Deployment's Pods, or that of a Pod's Job.
struct ExplainTarget {
  /// Such as "Deployment team/model".
  std::string title;
  /// The one to explain: the first that waits, or else the newest that has not finished, or else the newest.
  Key workload;
  std::map<Phase, std::size_t> phases;
};

/// `kind` is a kind or its plural, in any letter case. Empty if the object leads to no Workload, or the view
/// does not know it.
std::optional<ExplainTarget> find_target(const ClusterView& view, const std::string& kind, const Key& key);

/// Whether `word` is `kind` or its plural, in any letter case.
bool means_kind(std::string_view word, std::string_view kind);

/// The Workload that a Pod belongs to, if the Pod or its Job says so.
std::optional<Key> workload_of(const ClusterView& view, const Pod& pod);

}  // namespace oncue
