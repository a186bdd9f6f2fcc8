#pragma once

#include <boost/container/small_vector.hpp>

#include "core/model/placement.hpp"
#include "core/model/queues.hpp"
#include "core/topology/node_ledger.hpp"

namespace oncue {

using NodeIndexes = boost::container::small_vector<NodeIndex, 2>;

/// A topology domain: the nodes with the same labels down to one level, such as a block, a rack or a host.
struct Domain {
  std::string value;
  /// Sorted by `value`.
  std::vector<Domain> children;
  /// Set only at the lowest level. A host has several nodes if they have the same hostname label.
  NodeIndexes nodes;
};

/// The nodes of one flavor, by the levels of its topology. A node that lacks the label of a level is left out.
class DomainTree {
 public:
  DomainTree(Ref<ResourceFlavor> flavor, const Topology& topology);

  const ResourceFlavor& flavor() const { return *flavor_; }
  const std::vector<std::string>& levels() const { return levels_; }
  std::optional<std::size_t> level_of(const std::string& label) const;
  bool ends_in_hosts() const;
  /// Its children are the domains of the first level.
  const Domain& root() const { return root_; }

  /// Each returns the label value of the node's lowest domain. For a node outside the flavor it does nothing.
  std::optional<std::string> insert(NodeIndex index, const Node& node);
  std::optional<std::string> erase(NodeIndex index, const Node& node);

  /// The path through every level for a domain of a `Placement`, which may name only the host. Empty for a host
  /// that is gone.
  DomainPath full_path(const DomainPath& placed) const;
  /// Null if there is no such domain.
  const Domain* find(const DomainPath& path) const;
  /// Makes a `Placement` from pod counts by full path. It is sorted by path, and omits counts of zero.
  Placement placement_of(const std::map<DomainPath, std::int32_t>& pods) const;

 private:
  std::optional<DomainPath> path_of(const Node& node) const;

  Ref<ResourceFlavor> flavor_;
  std::vector<std::string> levels_;
  Domain root_;
  /// Full paths by hostname. A `Placement` names a host by that label alone, so a host has one path even if its
  /// nodes disagree about the higher levels.
  std::unordered_map<std::string, DomainPath> hosts_;
};

}  // namespace oncue
