#include "core/topology/booking.hpp"

#include <utility>

namespace oncue {

void Booking::add(Lodging lodging, View view) {
  for (const auto& [path, pods] : lodging.placement.domains) {
    const auto nodes = fleet_->nodes_of(lodging.flavor, lodging.placement, path);
    for (const auto& [resource, amount] : lodging.per_pod) {
      auto* column = fleet_->ledger.column(resource);
      if (column && !nodes.empty()) spread(*column, nodes, amount * pods, view);
    }
  }
  lodgings_.push_back(std::move(lodging));
}

void Booking::spread(NodeLedger::Column& column, NodeIndexes nodes, Quantity amount, View view) {
  const auto closed =
      std::ranges::remove_if(nodes, [&](NodeIndex node) { return !fleet_->ledger[node].takes_pods; });
  if (closed.size() < nodes.size()) nodes.erase(closed.begin(), closed.end());
  for (const auto node : nodes) {
    const auto share = node == nodes.back() ? amount : std::clamp(column[node].free(view), Quantity{}, amount);
    if (share.is_zero()) continue;
    apply(entries_.emplace_back(Entry{&column, node, share}), 1);
    amount -= share;
  }
}

void Booking::set_planned(bool planned) {
  apply(-1);
  presence_.planned = planned;
  apply(1);
}

bool Booking::is_touched_by(const Fleet::News& news) const {
  const auto touched = [&](const Placement::Entry& domain) {
    return news.touched.contains(domain.path.back());
  };
  return std::ranges::any_of(lodgings_, [&](const Lodging& lodging) {
    return news.reshaped || std::ranges::any_of(lodging.placement.domains, touched);
  });
}

void Booking::swap(Booking& other) noexcept {
  std::swap(fleet_, other.fleet_);
  std::swap(presence_, other.presence_);
  lodgings_.swap(other.lodgings_);
  entries_.swap(other.entries_);
}

void Booking::apply(const Entry& entry, int sign) const {
  auto& cell = (*entry.column)[entry.node];
  const auto change = sign > 0 ? entry.amount : -entry.amount;
  if (presence_.planned) cell.planned += change;
  if (presence_.actual) cell.actual += change;
  if (presence_.trial) cell.capacity -= change;
}

void Booking::apply(int sign) const {
  for (const auto& entry : entries_) apply(entry, sign);
}

}  // namespace oncue
