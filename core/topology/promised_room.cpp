#include "core/topology/promised_room.hpp"

#include "core/common/lookup.hpp"

namespace oncue {

PromisedRoom::PromisedRoom(Booking booking) : booking_(std::move(booking)) {
  for (const auto& entry : booking_.entries_)
    spare_[{entry.node, entry.column}] = entry.column->free(entry.node, View::Planned);
  booking_.set_planned(false);
}

void PromisedRoom::deduct(const Booking& other) {
  for (const auto& entry : other.entries_) {
    if (auto* spare = lookup(spare_, std::pair(entry.node, entry.column))) *spare -= entry.amount;
  }
}

Booking PromisedRoom::withhold() const {
  if (empty()) return {};
  Booking withheld(*booking_.node_cache_, {.trial = true});
  for (const auto& [place, spare] : spare_) {
    const auto [node, column] = place;
    const auto amount = excess(column->free(node, View::Planned), std::max(spare, Quantity{}));
    if (!amount.is_zero()) withheld.entries_.push_back({column, node, Booking::Lifetime::Lasting, amount});
  }
  withheld.ports_ = booking_.ports_;
  withheld.apply(1);
  return withheld;
}

}  // namespace oncue
