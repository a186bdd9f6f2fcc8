#include "core/quota/decisions.hpp"

namespace oncue {

const Ticket& ticket_of(const Decision& decision) {
  return *std::visit([](const auto& each) { return &each.ticket; }, decision);
}

bool apply_decision(const Decision& decision, WorkloadState& state) {
  if (const auto* reserve = std::get_if<Reserve>(&decision)) {
    auto* pending = std::get_if<PendingWorkload>(&state);
    if (!pending) return false;
    auto reserving = as_reserving(std::move(*pending), reserve->admission, reserve->time);
    reserving.admitted = reserving.checks_passed = reserve->requirements.checks.empty();
    state = std::move(reserving);
    return true;
  }
  auto* reserving = std::get_if<ReservingWorkload>(&state);
  if (!reserving) return false;
  if (const auto* place = std::get_if<Place>(&decision)) {
    reserving->superseded.push_back(reserving->admission);
    reserving->admission.place_like(place->admission);
    return true;
  }
  const auto* preempt = std::get_if<Preempt>(&decision);
  if (!preempt && !std::holds_alternative<Displace>(decision)) return false;
  reserving->evicting = true;
  if (preempt) reserving->preempted_by = preempt->preemptor.uid;
  return true;
}

ReservingWorkload as_reserving(PendingWorkload pending, Admission admission, Time now) {
  auto needs = admission.has_topology() ? pending.footprint->needs() : std::vector<NodeNeeds>{};
  ReservingWorkload reserving{std::move(pending), std::move(admission), as_stored(now)};
  reserving.needs = std::move(needs);
  return reserving;
}

}  // namespace oncue
