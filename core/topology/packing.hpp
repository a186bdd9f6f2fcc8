#pragma once

#include "core/topology/domain_capacity.hpp"
#include "core/topology/shape.hpp"

namespace oncue {

/// The input of `pack`: the pods to find domains for.
struct PackingRequest {
  const DomainTree& tree;
  TopologyShape shape;
  const NodeNeeds& workers;
  std::int32_t count = 0;
  /// The one pod of a leader pod set, which goes in the same domain as the workers. May be null.
  const NodeNeeds* leader = nullptr;
  /// The domain to stay inside. Empty for the whole tree.
  DomainPath within;
};

struct Packing {
  bool fits = false;
  /// Pod counts by the full path of each lowest domain.
  std::map<DomainPath, std::int32_t> workers;
  std::optional<DomainPath> leader;
  /// If the pods do not fit: how many workers would, in the best domain for a required topology, and otherwise
  /// in all domains together.
  std::int64_t most = 0;
};

/// Chooses domains as Kueue does by default, from the top down.
///
/// Pods with a required or preferred topology take the fewest domains: the roomiest first, and for the
/// remainder the tightest that holds it. Unconstrained pods fill the fullest domains first, which keeps the
/// empty ones free for the former.
Packing pack(NodeCache& node_cache, const PackingRequest& request, View view);

}  // namespace oncue
