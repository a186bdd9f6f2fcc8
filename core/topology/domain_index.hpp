#pragma once

#include "core/topology/domain_tree.hpp"

namespace oncue {

/// A domain, as its number among those of its level in a `DomainIndex`.
using Site = std::uint32_t;

/// Numbers the domains of each level of a `DomainTree` in the order of their paths, so that figures about them
/// can be kept in arrays. It is valid until a Node is added to the tree or taken out.
class DomainIndex {
 public:
  struct Entry {
    const Domain* domain = nullptr;
    Site parent = 0;
    /// The children are the sites from `first_child` up to, and not including, `end_child`.
    Site first_child = 0;
    Site end_child = 0;
  };

  /// With `within`, only that domain, those above it and those inside it.
  explicit DomainIndex(const DomainTree& tree, const DomainPath& within = {});

  std::size_t lowest() const { return levels_.size() - 1; }
  const std::vector<Entry>& level(std::size_t level) const { return levels_[level]; }
  /// The domain of that level which holds the node, if any does.
  std::optional<Site> site_of(NodeIndex node, std::size_t level) const;
  /// Of a domain of the lowest level.
  DomainPath path_of(Site site) const;

 private:
  void add_children(const Domain& parent, std::size_t level, Site parent_site, const DomainPath& within);

  std::vector<std::vector<Entry>> levels_;
  std::vector<std::optional<Site>> lowest_sites_;
};

}  // namespace oncue
