#include "core/topology/gauge.hpp"

#include <limits>

#include "core/model/lookup.hpp"

namespace oncue {

Gauge::Gauge(Fleet& fleet, const DomainTree& tree, const NodeNeeds& needs, View view)
    : ledger_(fleet.ledger),
      needs_(needs),
      view_(view),
      by_host_(tree.ends_in_hosts()),
      choosy_(!needs.selector.empty() || !needs.affinity.empty()),
      tolerations_(tolerations_in(tree.flavor(), needs)) {
  for (const auto& [resource, amount] : needs.requests) {
    if (!amount.is_zero()) demands_.push_back({&resource, fleet.ledger.column(resource), amount});
  }
}

bool Gauge::allows(NodeIndex index) const {
  const auto& row = ledger_[index];
  if (!row.takes_pods || !by_host_) return row.takes_pods;
  return (!row.tainted || !repelling_taint(row.node->spec.taints, tolerations_)) &&
         (!choosy_ || needs_.selects(*row.node));
}

std::int64_t Gauge::pods_in(const Domain& domain, const Resources* beside) const {
  NodeIndexes open;
  for (const auto index : domain.nodes) {
    if (allows(index)) open.push_back(index);
  }
  Quantity::Billionths most = std::numeric_limits<std::int32_t>::max();
  for (const auto& [resource, column, amount] : demands_) {
    if (!column) return 0;
    auto free = beside ? -value_of(*beside, *resource) : Quantity{};
    for (const auto index : open) free += (*column)[index].free(view_);
    if (free < amount) return 0;
    most = std::min(most, free.billionths() / amount.billionths());
  }
  return static_cast<std::int64_t>(most);
}

std::vector<Toleration> tolerations_in(const ResourceFlavor& flavor, const NodeNeeds& needs) {
  auto tolerations = needs.tolerations;
  tolerations.insert(tolerations.end(), flavor.spec.tolerations.begin(), flavor.spec.tolerations.end());
  return tolerations;
}

}  // namespace oncue
