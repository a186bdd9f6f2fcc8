#pragma once

#include "core/topology/fleet.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {

/// Counts how many pods of one kind a lowest domain has room for.
///
/// As in Kueue, a domain's nodes are pooled, and selectors and taints count only where the domains are hosts:
/// in a wider one nothing says which node a pod will get.
class Gauge {
 public:
  Gauge(Fleet& fleet, const DomainTree& tree, const NodeNeeds& needs, View view);

  bool allows(NodeIndex index) const;
  /// With `beside`, once a pod with those requests has taken its room.
  std::int64_t pods_in(const Domain& domain, const Resources* beside = nullptr) const;

 private:
  struct Demand {
    const std::string* resource;
    const NodeLedger::Column* column;
    Quantity amount;
  };

  const NodeLedger& ledger_;
  const NodeNeeds& needs_;
  View view_;
  bool by_host_;
  bool choosy_;
  /// The part of the selector that names domains, which counts at every level.
  Labels chosen_domains_;
  std::vector<Toleration> tolerations_;
  std::vector<Demand> demands_;
};

/// The pod's own, and those that the flavor gives it.
std::vector<Toleration> tolerations_in(const ResourceFlavor& flavor, const NodeNeeds& needs);

}  // namespace oncue
