#include "core/topology/load.hpp"

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

template <class Map>
void add_entries(Map& total, const Map& more, int sign) {
  for (const auto& [key, amount] : more) {
    const auto at = total.try_emplace(key).first;
    at->second += amount * sign;
    if (at->second == typename Map::mapped_type{}) total.erase(at);
  }
}

template <class Map>
Map entries_beyond(const Map& total, const Map& covered) {
  Map rest;
  for (const auto& [key, amount] : total) {
    if (const auto bound = value_of(covered, key); amount > bound)
      rest.emplace_hint(rest.end(), key, amount - bound);
  }
  return rest;
}

}  // namespace

Load Load::of(const NodeNeeds& needs, std::int64_t pods) {
  if (pods == 0) return {};
  Load load{needs.requests * pods};
  std::erase_if(load.amounts, [](const auto& entry) { return entry.second.is_zero(); });
  for (const auto& port : needs.ports) load.ports[port] = pods;
  return load;
}

void Load::add(const Load& other, int sign) {
  add_entries(amounts, other.amounts, sign);
  add_entries(ports, other.ports, sign);
}

Load Load::beyond(const Load& other) const {
  return {entries_beyond(amounts, other.amounts), entries_beyond(ports, other.ports)};
}

bool Load::binds_any(const std::vector<HostPort>& wanted) const {
  return std::ranges::any_of(ports, [&](const auto& bound) {
    return std::ranges::any_of(wanted, [&](const HostPort& port) { return port.conflicts_with(bound.first); });
  });
}

}  // namespace oncue
