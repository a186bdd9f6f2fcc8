#include "core/topology/losses.hpp"

#include "core/common/lookup.hpp"
#include "core/topology/domain_capacity.hpp"

namespace oncue {
namespace {

/// How many pods of `amount` each must go to make up `shortfall`, up to `most`.
std::int64_t pods_for(Quantity shortfall, Quantity amount, std::int64_t most) {
  const auto pods = (excess(shortfall, {}).billionths() + amount.billionths() - 1) / amount.billionths();
  return static_cast<std::int64_t>(std::min<Quantity::Billionths>(pods, most));
}

/// The nodes of a domain that are Ready, and have no taint that repels the pods.
class HealthyNodes {
 public:
  HealthyNodes(NodeCache& node_cache, const Domain* domain, const NodeNeeds& needs,
               const std::vector<Toleration>& tolerations)
      : node_cache_(node_cache), needs_(needs), one_(Load::of(needs)) {
    for (const auto index : domain ? domain->nodes : NodeIndexes{}) {
      if (is_healthy(*node_cache.ledger.node(index), tolerations)) nodes_.push_back(index);
    }
  }

  /// How many of `waiting` pods would not fit on the nodes that they select, even if only this workload ran
  /// there.
  std::int64_t without_room(const Key& workload, std::int64_t waiting) const {
    Resources free;
    std::int64_t free_nodes = 0;
    for (const auto index : nodes_) {
      const auto& node = *node_cache_.ledger.node(index);
      if (!needs_.selects(node)) continue;
      const auto own = node_cache_.bound_pods.running(workload, node.metadata.name);
      add(free, Load{node.status.allocatable}.beyond(own).amounts);
      if (!own.binds_any(needs_.ports)) ++free_nodes;
    }
    auto pods = needs_.ports.empty() ? 0 : std::max<std::int64_t>(waiting - free_nodes, 0);
    for (const auto& [resource, amount] : one_.amounts)
      pods = std::max(pods, pods_for(amount * waiting - value_of(free, resource), amount, waiting));
    return pods;
  }

  /// How many of `waiting` pods must go for all the bookings on these nodes to fit.
  std::int64_t overbooked(std::int64_t waiting) const {
    auto& ledger = node_cache_.ledger;
    std::int64_t pods = 0;
    for (const auto& [resource, amount] : one_.amounts) {
      const auto* column = ledger.column(resource);
      if (!column) continue;
      Quantity shortfall;
      for (const auto index : nodes_)
        shortfall += column->kept(index) - value_of(ledger.node(index)->status.allocatable, resource);
      pods = std::max(pods, pods_for(shortfall, amount, waiting));
    }
    for (const auto& port : needs_.ports) {
      std::int64_t shortfall = 0;
      for (const auto index : nodes_) shortfall += ledger.kept(index, port) - 1;
      pods = std::max(pods, std::min(shortfall, waiting));
    }
    return pods;
  }

 private:
  NodeCache& node_cache_;
  const NodeNeeds& needs_;
  Load one_;
  NodeIndexes nodes_;
};

}  // namespace

std::vector<std::int32_t> lost_pods(NodeCache& node_cache, const Key& workload, const std::string& pod_set,
                                    const DomainTree& tree, const Placement& placement,
                                    const NodeNeeds& needs) {
  const auto tolerations = tolerations_in(tree.flavor(), needs);
  std::vector<std::int32_t> lost;
  lost.reserve(placement.domains.size());
  if (tree.ends_in_hosts()) {
    for (const auto& [path, pods] : placement.domains)
      lost.push_back(node_cache.is_lost(path.back(), workload, tolerations) ? pods : 0);
    return lost;
  }
  const auto running = node_cache.bound_pods.by_domain(workload, pod_set, placement.levels);
  for (const auto& [path, pods] : placement.domains) {
    const auto waiting = std::max(pods - value_of(running, path), 0);
    const HealthyNodes nodes(node_cache, waiting > 0 ? tree.find(path) : nullptr, needs, tolerations);
    lost.push_back(
        static_cast<std::int32_t>(std::max(nodes.without_room(workload, waiting), nodes.overbooked(waiting))));
  }
  return lost;
}

}  // namespace oncue
