#pragma once

#include <boost/container/small_vector.hpp>

#include "core/model/placement.hpp"
#include "core/model/queues.hpp"
#include "core/topology/node_ledger.hpp"

namespace oncue {

using NodeIndexes = boost::container::small_vector<NodeIndex, 2>;

/// A block, a rack or a host.
struct Domain {
  std::string value;
  /// In the order of their values.
  std::vector<Domain> children;
  /// Only at the lowest level. A host has several if they share its hostname label.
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

  /// These do nothing for a node of another flavor, and otherwise return the value of its lowest domain.
  std::optional<std::string> insert(NodeIndex index, const Node& node);
  std::optional<std::string> erase(NodeIndex index, const Node& node);

  /// The whole path of a lowest domain that is named as in a Placement. Empty for a host that is gone.
  DomainPath full_path(const DomainPath& placed) const;
  /// Null if there is no such domain.
  const Domain* find(const DomainPath& path) const;
  /// Puts domains that are named by whole paths in order, and names them as a Placement does.
  Placement placement_of(const std::map<DomainPath, std::int32_t>& pods) const;

 private:
  std::optional<DomainPath> path_of(const Node& node) const;

  Ref<ResourceFlavor> flavor_;
  std::vector<std::string> levels_;
  Domain root_;
  /// A Placement names a host by its label alone, so each has one place, whatever its other nodes say.
  std::unordered_map<std::string, DomainPath> hosts_;
};

}  // namespace oncue
