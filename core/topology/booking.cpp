#include "core/topology/booking.hpp"

#include <algorithm>
#include <utility>

#include "core/topology/gauge.hpp"

namespace oncue {

void Booking::add(const std::string& flavor, const NodeNeeds& needs, const Placement& placement, View view) {
  const auto* tree = fleet_->domains(flavor);
  const auto gauge = tree ? std::optional<Gauge>(std::in_place, *fleet_, *tree, needs, view) : std::nullopt;
  for (const auto& [path, pods] : placement.domains) {
    domains_.push_back(path.back());
    auto nodes = fleet_->nodes_of(flavor, placement, path);
    const auto is_closed = [&](NodeIndex node) { return gauge && !gauge->allows(node); };
    if (!std::ranges::all_of(nodes, is_closed))
      nodes.erase(std::ranges::remove_if(nodes, is_closed).begin(), nodes.end());
    for (const auto& [resource, amount] : needs.requests) {
      if (auto* column = fleet_->ledger.column(resource)) spread(*column, nodes, amount * pods, view);
    }
  }
}

void Booking::spread(NodeLedger::Column& column, const NodeIndexes& nodes, Quantity amount, View view) {
  for (const auto node : nodes) {
    const auto share = node == nodes.back() ? amount : std::clamp(column.free(node, view), Quantity{}, amount);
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
  return std::ranges::any_of(domains_,
                             [&](const auto& value) { return news.reshaped || news.touched.contains(value); });
}

void Booking::swap(Booking& other) noexcept {
  std::swap(fleet_, other.fleet_);
  std::swap(presence_, other.presence_);
  domains_.swap(other.domains_);
  entries_.swap(other.entries_);
}

void Booking::apply(const Entry& entry, int sign) const {
  const auto change = [&](bool counted) { return counted ? entry.amount * sign : Quantity{}; };
  entry.column->add(entry.node,
                    {-change(presence_.trial), change(presence_.planned), change(presence_.actual)});
}

void Booking::apply(int sign) const {
  for (const auto& entry : entries_) apply(entry, sign);
}

}  // namespace oncue
