#pragma once

#include "core/topology/node_cache.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {

/// Counts how many pods of one pod set fit in a domain of the lowest topology level.
///
/// The free room of the nodes that the pods may use is added up, since kube-scheduler chooses among them. Only
/// pods with a host port are counted node by node.
class DomainCapacity {
 public:
  DomainCapacity(NodeCache& node_cache, const DomainTree& tree, const NodeNeeds& needs, View view);

  bool allows(NodeIndex index) const;
  bool is_healthy(NodeIndex index) const;
  bool holds_one(NodeIndex index) const;
  /// With `beside`, it first subtracts one pod with those needs, such as a leader.
  std::int64_t pods_in(const Domain& domain, const NodeNeeds* beside = nullptr) const;

 private:
  struct Demand {
    const std::string* resource;
    const NodeLedger::Column* column;
    Quantity amount;
  };

  const NodeLedger& ledger_;
  const NodeNeeds& needs_;
  View view_;
  bool choosy_;
  std::vector<Toleration> tolerations_;
  std::vector<Demand> demands_;
};

/// The pod's own tolerations, and those that the flavor adds.
std::vector<Toleration> tolerations_in(const ResourceFlavor& flavor, const NodeNeeds& needs);

/// Whether the node is Ready, and has no taint that the pods do not tolerate. It may be cordoned.
bool is_healthy(const Node& node, const std::vector<Toleration>& tolerations);

}  // namespace oncue
