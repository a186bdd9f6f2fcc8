#include "core/topology/domain_capacity.hpp"

#include <limits>

#include "core/common/lookup.hpp"

namespace oncue {

DomainCapacity::DomainCapacity(NodeCache& node_cache, const DomainTree& tree, const NodeNeeds& needs, View view)
    : ledger_(node_cache.ledger),
      needs_(needs),
      view_(view),
      choosy_(!needs.selector.empty() || !needs.affinity.empty()),
      tolerations_(tolerations_in(tree.flavor(), needs)) {
  for (const auto& [resource, amount] : needs.requests) {
    if (!amount.is_zero()) demands_.push_back({&resource, node_cache.ledger.column(resource), amount});
  }
}

bool DomainCapacity::allows(NodeIndex index) const {
  const auto marks = ledger_.marks(index);
  if (!marks.takes_pods || (!choosy_ && !marks.tainted)) return marks.takes_pods;
  const auto& node = *ledger_.node(index);
  return !repelling_taint(node.spec.taints, tolerations_) && needs_.selects(node);
}

bool is_healthy(const Node& node, const std::vector<Toleration>& tolerations) {
  return node.ready() && !repelling_taint(node.spec.taints, tolerations);
}

bool DomainCapacity::is_healthy(NodeIndex index) const {
  return oncue::is_healthy(*ledger_.node(index), tolerations_);
}

bool DomainCapacity::holds_one(NodeIndex index) const {
  const auto is_met = [&](const Demand& each) {
    return each.column && each.column->free(index, view_) >= each.amount;
  };
  return std::ranges::all_of(demands_, is_met) && ledger_.are_free(index, needs_.ports, view_);
}

std::int64_t DomainCapacity::pods_in(const Domain& domain, const NodeNeeds* beside) const {
  NodeIndexes open;
  for (const auto index : domain.nodes) {
    if (allows(index)) open.push_back(index);
  }
  Quantity::Billionths most = std::numeric_limits<std::int32_t>::max();
  for (const auto& [resource, column, amount] : demands_) {
    if (!column) return 0;
    auto free = beside ? -value_of(beside->requests, *resource) : Quantity{};
    for (const auto index : open) free += column->free(index, view_);
    if (free < amount) return 0;
    most = std::min(most, free.billionths() / amount.billionths());
  }
  if (needs_.ports.empty()) return static_cast<std::int64_t>(most);
  std::int64_t free_nodes = std::ranges::count_if(open, [&](NodeIndex index) { return holds_one(index); });
  if (free_nodes > 0 && beside && conflict(needs_.ports, beside->ports)) --free_nodes;
  return std::min(free_nodes, static_cast<std::int64_t>(most));
}

std::vector<Toleration> tolerations_in(const ResourceFlavor& flavor, const NodeNeeds& needs) {
  auto tolerations = needs.tolerations;
  tolerations.insert(tolerations.end(), flavor.spec.tolerations.begin(), flavor.spec.tolerations.end());
  return tolerations;
}

}  // namespace oncue
