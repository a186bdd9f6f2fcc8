#include "core/scheduling/promises/timeline.hpp"

namespace oncue {

Time end_of(const Reservation& reservation, Time now) {
  if (reservation.state != Reservation::State::Nominated) return latest_end(reservation.workload, now);
  const auto& queue = *reservation.queue;
  if (!queue.knows_end_of(reservation.workload)) return never;
  return reservation.workload.limit.end_from(as_stored(evictions_end(*queue.tree, now)));
}

Time evictions_end(const CohortTree& tree, Time now) {
  auto end = now;
  for (const auto* queue : tree.queues()) {
    for (const auto* each : queue->evicting) end = std::max(end, latest_end(each->workload, now));
  }
  return end;
}

Absence::Absence(const Victims& absent) : absent_(absent) {
  for (const auto& [each, why] : absent_) {
    each->queue->tree->planned.credit(each->queue->account, each->claims);
    each->booking.set_planned(false);
    each->state = Reservation::State::Evicting;
  }
}

Absence::~Absence() {
  for (const auto& [each, why] : absent_) {
    each->queue->tree->planned.charge(each->queue->account, each->claims);
    each->booking.set_planned(true);
    each->state = Reservation::State::Reserved;
  }
}

Timeline::Timeline(CohortTree& tree, CohortForest& forest, Time now) : tree_(tree) {
  const auto add = [&](const ClusterQueueState& queue) {
    for (auto* each : queue.by_eviction_order) {
      if (queue.tree == &tree || !each->workload.needs.empty())
        ends_.push_back({end_of(*each, now), each, each->state});
    }
  };
  if (std::ranges::any_of(tree.queues(), &ClusterQueueState::has_topology)) {
    for (const auto& [name, queue] : forest.queues()) add(queue);
  } else {
    for (const auto* queue : tree.queues()) add(*queue);
  }
  std::ranges::sort(
      ends_, {}, [](const End& each) { return std::pair(each.time, each.reservation->workload.rank.arrival); });
  for (const auto& each : ends_) {
    if (each.state == Reservation::State::Evicting) set_planned(*each.reservation, true);
  }
}

Timeline::~Timeline() {
  move_to(Time::min());
  for (const auto& each : ends_) {
    if (each.state == Reservation::State::Evicting) set_planned(*each.reservation, false);
  }
}

void Timeline::move_to(Time time) {
  for (; past_ < ends_.size() && ends_[past_].time <= time; ++past_) {
    auto& reservation = *ends_[past_].reservation;
    set_planned(reservation, false);
    // No search for victims looks at it in this state.
    reservation.state = Reservation::State::Evicting;
  }
  while (past_ > 0 && ends_[past_ - 1].time > time) {
    const auto& [end, reservation, state] = ends_[--past_];
    set_planned(*reservation, true);
    reservation->state = state;
  }
}

void Timeline::set_planned(Reservation& reservation, bool planned) {
  if (!reservation.workload.needs.empty()) reservation.booking.set_planned(planned);
  if (reservation.queue->tree != &tree_) return;
  planned ? tree_.planned.charge(reservation.queue->account, reservation.claims)
          : tree_.planned.credit(reservation.queue->account, reservation.claims);
}

}  // namespace oncue
