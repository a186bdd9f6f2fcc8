#pragma once

#include "core/topology/domain_capacity.hpp"
#include "core/topology/shape.hpp"

namespace oncue {

/// One search for room in a tree.
struct PackingRequest {
  const DomainTree& tree;
  TopologyShape shape;
  const NodeNeeds& workers;
  std::int32_t count = 0;
  /// One more pod, of another kind, that goes in the same domain. May be null.
  const NodeNeeds* leader = nullptr;
  /// The domain to stay inside. Empty for the whole tree.
  DomainPath within;
};

struct Packing {
  bool fits = false;
  /// By the whole path of each lowest domain.
  std::map<DomainPath, std::int32_t> workers;
  std::optional<DomainPath> leader;
  /// If it does not fit: how many workers the best domain holds or, unless one domain is required, all of them.
  std::int64_t most = 0;
};

/// Chooses domains as Kueue does by default, from the top down.
///
/// Pods that ask to be close take the fewest domains: the roomiest ones, and for the rest the tightest that
/// holds it. Pods that do not fill the fullest domains first, which keeps the empty ones for those that do.
Packing pack(NodeCache& node_cache, const PackingRequest& request, View view);

}  // namespace oncue
