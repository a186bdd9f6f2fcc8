#include "core/topology/domain_tree.hpp"

#include <span>

#include "core/common/lookup.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {
namespace {

auto place_among(auto& children, const std::string& value) {
  return std::ranges::lower_bound(children, value, {}, &Domain::value);
}

/// Takes out the node, and each domain that is then empty. True if the lowest was.
bool erase_below(Domain& domain, std::span<const std::string> path, NodeIndex index) {
  if (path.empty()) {
    domain.nodes.erase(std::ranges::find(domain.nodes, index));
    return domain.nodes.empty();
  }
  const auto child = place_among(domain.children, path.front());
  const bool emptied = erase_below(*child, path.subspan(1), index);
  if (child->nodes.empty() && child->children.empty()) domain.children.erase(child);
  return emptied;
}

}  // namespace

DomainTree::DomainTree(Ref<ResourceFlavor> flavor, const Topology& topology) : flavor_(std::move(flavor)) {
  for (const auto& level : topology.spec.levels) levels_.push_back(level.node_label);
}

std::optional<std::size_t> DomainTree::level_of(const std::string& label) const {
  const auto at = std::ranges::find(levels_, label);
  return at == levels_.end() ? std::nullopt : std::optional<std::size_t>(at - levels_.begin());
}

bool DomainTree::ends_in_hosts() const { return levels_.back() == names::hostname_label; }

std::optional<DomainPath> DomainTree::path_of(const Node& node) const {
  if (!has_labels(node.metadata.labels, flavor_->spec.node_labels)) return std::nullopt;
  DomainPath path;
  for (const auto& level : levels_) {
    const auto* value = lookup(node.metadata.labels, level);
    if (!value) return std::nullopt;
    path.push_back(*value);
  }
  const auto* known = lookup(hosts_, path.back());
  return known ? *known : path;
}

std::optional<std::string> DomainTree::insert(NodeIndex index, const Node& node) {
  const auto path = path_of(node);
  if (!path) return std::nullopt;
  auto* domain = &root_;
  for (const auto& value : *path) {
    auto at = place_among(domain->children, value);
    if (at == domain->children.end() || at->value != value) at = domain->children.insert(at, {value});
    domain = &*at;
  }
  domain->nodes.push_back(index);
  if (ends_in_hosts()) hosts_.try_emplace(path->back(), *path);
  return path->back();
}

std::optional<std::string> DomainTree::erase(NodeIndex index, const Node& node) {
  const auto path = path_of(node);
  if (!path) return std::nullopt;
  if (erase_below(root_, *path, index)) hosts_.erase(path->back());
  return path->back();
}

DomainPath DomainTree::full_path(const DomainPath& placed) const {
  return ends_in_hosts() ? value_of(hosts_, placed.back()) : placed;
}

const Domain* DomainTree::find(const DomainPath& path) const {
  const auto* domain = &root_;
  for (const auto& value : path) {
    const auto at = place_among(domain->children, value);
    if (at == domain->children.end() || at->value != value) return nullptr;
    domain = &*at;
  }
  return domain;
}

Placement DomainTree::placement_of(const std::map<DomainPath, std::int32_t>& pods) const {
  const bool by_host = ends_in_hosts();
  Placement placement{by_host ? std::vector{levels_.back()} : levels_};
  for (const auto& [path, count] : pods) {
    if (count > 0) placement.domains.push_back({by_host ? DomainPath{path.back()} : path, count});
  }
  return placement;
}

}  // namespace oncue
