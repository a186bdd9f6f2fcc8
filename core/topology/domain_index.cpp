#include "core/topology/domain_index.hpp"

namespace oncue {

DomainIndex::DomainIndex(const DomainTree& tree, const DomainPath& within) : levels_(tree.levels().size()) {
  add_children(tree.root(), 0, 0, within);
}

void DomainIndex::add_children(const Domain& parent, std::size_t level, Site parent_site,
                               const DomainPath& within) {
  for (const auto& domain : parent.children) {
    if (level < within.size() && domain.value != within[level]) continue;
    const auto site = static_cast<Site>(levels_[level].size());
    Entry entry{&domain, parent_site};
    if (level < lowest()) {
      entry.first_child = static_cast<Site>(levels_[level + 1].size());
      add_children(domain, level + 1, site, within);
      entry.end_child = static_cast<Site>(levels_[level + 1].size());
    }
    levels_[level].push_back(entry);
    for (const auto node : domain.nodes) {
      if (lowest_sites_.size() <= node) lowest_sites_.resize(node + 1);
      lowest_sites_[node] = site;
    }
  }
}

std::optional<Site> DomainIndex::site_of(NodeIndex node, std::size_t level) const {
  auto site = node < lowest_sites_.size() ? lowest_sites_[node] : std::nullopt;
  for (auto at = lowest(); site && at > level; --at) site = levels_[at][*site].parent;
  return site;
}

DomainPath DomainIndex::path_of(Site site) const {
  DomainPath path(levels_.size());
  for (auto level = levels_.size(); level-- > 0; site = levels_[level][site].parent)
    path[level] = levels_[level][site].domain->value;
  return path;
}

}  // namespace oncue
