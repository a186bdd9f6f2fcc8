#pragma once

#include <set>
#include <utility>

#include "core/model/object.hpp"
#include "core/topology/bound_pods.hpp"
#include "core/topology/domain_tree.hpp"

namespace oncue {

/// The cluster's nodes: the room on each, and a tree of them for each flavor that has a topology. An event
/// updates both in place.
class NodeCache {
 public:
  /// What has happened since the last call.
  struct News {
    /// The values of the lowest domains in which a node, or a pod on an ailing node, changed.
    std::set<std::string> touched;
    /// A flavor or a topology changed, which may touch any domain.
    bool reshaped = false;
    /// The workloads of which a Pod was bound, was deleted or has gone.
    std::set<Key> workloads;
  };

  NodeCache() = default;
  NodeCache(const NodeCache&) = delete;
  NodeCache& operator=(const NodeCache&) = delete;

  /// Reads Nodes, Pods, ResourceFlavors and Topologies. True for a change that a decision may follow from.
  bool observe(const Change& change);
  /// What was booked in a touched domain must be booked anew before the next call of `observe`.
  News take_news(Time now);
  /// Makes the ledger count the Pods that no booking covers. A search must not come between a change and this.
  /// Returns whether a node may have gained room since the last call.
  bool settle(Time now) {
    const bool pods_left = bound_pods.settle(now);
    return std::exchange(room_grew_, false) || pods_left;
  }
  /// When there is next news without further input.
  std::optional<Time> next_deadline() const {
    return trees_.empty() ? std::nullopt : bound_pods.next_deadline();
  }

  /// Null if there is none of that name.
  Ref<ResourceFlavor> flavor(const std::string& name) const;
  /// Null unless the flavor and its topology exist.
  const DomainTree* domains(const std::string& flavor) const;
  /// The nodes that the pods placed in a domain may run on.
  NodeIndexes nodes_of(const std::string& flavor, const Placement& placement, const DomainPath& path) const;
  /// Whether a host is gone, or takes no pods with these tolerations and has none left of the workload.
  bool is_lost(const std::string& host, const Key& workload, const std::vector<Toleration>& tolerations) const;

  NodeLedger ledger;
  BoundPods bound_pods{ledger};

 private:
  bool observe_node(const Ref<Node>& node, bool deleted);
  void rebuild_domains(const std::string& flavor);

  Objects<ResourceFlavor> flavors_;
  Objects<Topology> topologies_;
  std::map<std::string, DomainTree> trees_;
  std::unordered_map<std::string, NodeIndexes> hosts_;
  News news_;
  bool room_grew_ = false;
};

}  // namespace oncue
