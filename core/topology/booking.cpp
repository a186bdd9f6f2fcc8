#include "core/topology/booking.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/common/lookup.hpp"
#include "core/topology/domain_capacity.hpp"

namespace oncue {
namespace {

/// Keeps only the nodes that are `wanted`, unless there are none.
template <class Wanted>
void prefer(NodeIndexes& nodes, Wanted wanted) {
  if (std::ranges::any_of(nodes, wanted))
    nodes.erase(std::ranges::remove_if(nodes, std::not_fn(wanted)).begin(), nodes.end());
}

}  // namespace

Booking::~Booking() {
  apply(-1);
  if (!workload_.name.empty()) note_freed();
  if (!loads_.empty()) node_cache_->bound_pods.cover(workload_, loads_, -1);
}

void Booking::add(const std::string& flavor, const NodeNeeds& needs, const Placement& placement, View view,
                  Lifetime lifetime) {
  const auto* tree = node_cache_->domains(flavor);
  const auto capacity =
      tree ? std::optional<DomainCapacity>(std::in_place, *node_cache_, *tree, needs, view) : std::nullopt;
  for (const auto& [path, pods] : placement.domains) {
    domains_.push_back(path.back());
    auto nodes = node_cache_->nodes_of(flavor, placement, path);
    auto rest = Load::of(needs, pods);
    follows_pods_ = follows_pods_ || nodes.size() > 1 || !placement.by_host();
    if (presence_.actual && nodes.size() > 1) follow_pods(nodes, rest, lifetime);
    if (capacity) {
      // Avoid nodes that are down. `lost_pods` sums only the bookings on healthy nodes, and would miss that
      // those are too small for all the pods placed in the domain.
      prefer(nodes, [&](NodeIndex node) { return capacity->is_healthy(node); });
      prefer(nodes, [&](NodeIndex node) { return capacity->allows(node); });
    }
    if (nodes.size() > 1) {
      if (capacity) book_whole_pods(nodes, *capacity, Load::of(needs), rest, lifetime);
      spread(nodes, rest, view, lifetime);
      // Next use the room that is only held for a preemptor. Otherwise the rest would overfill the last node,
      // and a flavor that has only the domain's other nodes would not see it.
      if (presence_.actual) spread(nodes, rest, View::Actual, lifetime);
    }
    if (!nodes.empty()) take(nodes.back(), rest, lifetime);
  }
}

void Booking::follow_pods(const NodeIndexes& nodes, Load& rest, Lifetime lifetime) {
  for (const auto node : nodes) {
    const auto& name = node_cache_->ledger.node(node)->metadata.name;
    const auto part =
        rest.within(node_cache_->bound_pods.present(workload_, name).beyond(value_of(loads_, name)));
    take(node, part, lifetime);
    rest.add(part, -1);
  }
}

/// A pod with a host port is booked whole on one node, so that its resources and its port stay together.
void Booking::book_whole_pods(const NodeIndexes& nodes, const DomainCapacity& capacity, const Load& one,
                              Load& rest, Lifetime lifetime) {
  for (const auto node : nodes) {
    if (rest.ports.empty()) return;
    if (!capacity.holds_one(node)) continue;
    const auto part = rest.within(one);
    take(node, part, lifetime);
    rest.add(part, -1);
  }
}

/// Takes what is free on each node in turn.
void Booking::spread(const NodeIndexes& nodes, Load& rest, View view, Lifetime lifetime) {
  for (const auto node : nodes) {
    if (rest.empty()) return;
    Load part;
    for (const auto& [resource, amount] : rest.amounts) {
      const auto* column = node_cache_->ledger.column(resource);
      const auto free = column ? column->free(node, view) : Quantity{};
      if (free > Quantity{}) part.amounts[resource] = std::min(free, amount);
    }
    for (const auto& [port, pods] : rest.ports) {
      if (node_cache_->ledger.are_free(node, {port}, view)) part.ports[port] = 1;
    }
    take(node, part, lifetime);
    rest.add(part, -1);
  }
}

void Booking::take(NodeIndex node, const Load& load, Lifetime lifetime) {
  if (load.empty()) return;
  for (const auto& [resource, amount] : load.amounts) {
    if (auto* column = node_cache_->ledger.column(resource))
      apply(entries_.emplace_back(Entry{column, node, lifetime, amount}), 1);
  }
  for (const auto& [port, pods] : load.ports)
    apply(ports_.emplace_back(PortEntry{port, node, lifetime, pods}), 1);
  if (!presence_.actual) return;
  const auto& name = node_cache_->ledger.node(node)->metadata.name;
  loads_[name].add(load);
  node_cache_->bound_pods.cover(workload_, {{name, load}}, 1);
}

void Booking::set_planned(bool planned) {
  apply(-1);
  presence_.planned = planned;
  apply(1);
}

void Booking::note_freed() const {
  for (const auto& entry : entries_) node_cache_->ledger.freed.note(entry.node);
  for (const auto& entry : ports_) node_cache_->ledger.freed.note(entry.node);
}

NodeIndexes Booking::nodes() const {
  NodeIndexes nodes;
  const auto add = [&](NodeIndex node) {
    if (nodes.empty() || nodes.back() != node) nodes.push_back(node);
  };
  for (const auto& entry : entries_) add(entry.node);
  for (const auto& entry : ports_) add(entry.node);
  return nodes;
}

bool Booking::is_touched_by(const NodeCache::News& news) const {
  return std::ranges::any_of(domains_,
                             [&](const auto& value) { return news.reshaped || news.touched.contains(value); });
}

bool Booking::overfills() const {
  const auto is_short = [](const Entry& each) {
    return std::min(each.column->free(each.node, View::Planned), each.column->free(each.node, View::Actual)) <
           Quantity{};
  };
  const auto is_shared = [&](const PortEntry& each) {
    return node_cache_->ledger.kept(each.node, each.port) > 1;
  };
  return std::ranges::any_of(entries_, is_short) || std::ranges::any_of(ports_, is_shared);
}

void Booking::swap(Booking& other) noexcept {
  std::swap(node_cache_, other.node_cache_);
  std::swap(presence_, other.presence_);
  std::swap(workload_, other.workload_);
  std::swap(follows_pods_, other.follows_pods_);
  domains_.swap(other.domains_);
  entries_.swap(other.entries_);
  ports_.swap(other.ports_);
  loads_.swap(other.loads_);
}

void Booking::apply(const Entry& entry, int sign) const {
  const auto change = [&](bool counted) { return counted ? entry.amount * sign : Quantity{}; };
  const bool planned = presence_.planned && entry.lifetime == Lifetime::Lasting;
  node_cache_->ledger.add(entry.node, *entry.column,
                          {-change(presence_.trial), change(planned), change(presence_.actual)});
}

void Booking::apply(const PortEntry& entry, int sign) const {
  const auto change = [&](bool counted) { return counted ? entry.pods * sign : 0; };
  const bool planned = presence_.planned && entry.lifetime == Lifetime::Lasting;
  node_cache_->ledger.add(entry.node, entry.port,
                          {change(presence_.trial), change(planned), change(presence_.actual)});
}

void Booking::apply(int sign) const {
  for (const auto& entry : entries_) apply(entry, sign);
  for (const auto& entry : ports_) apply(entry, sign);
}

}  // namespace oncue
