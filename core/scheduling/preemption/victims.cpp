#include "core/scheduling/preemption/victims.hpp"

#include <functional>
#include <ranges>
#include <utility>

#include "core/scheduling/preemption/candidates.hpp"
#include "core/scheduling/preemption/headroom.hpp"

namespace oncue {

SimulatedEviction::SimulatedEviction(CohortTree& tree, const Victims& victims) : tree_(tree) {
  for (const auto& victim : victims) add(victim);
}

SimulatedEviction::~SimulatedEviction() {
  for (const auto& victim : victims_) bring_back(*victim.reservation);
}

void SimulatedEviction::bring_back(Reservation& reservation) {
  tree_.planned.charge(reservation.queue->account, reservation.claims);
  reservation.booking.set_planned(true);
}

void SimulatedEviction::add(Victim victim) {
  tree_.planned.credit(victim.reservation->queue->account, victim.reservation->claims);
  victim.reservation->booking.set_planned(false);
  victims_.push_back(victim);
}

void SimulatedEviction::spare(const std::function<bool()>& enough) {
  const auto taken = std::exchange(victims_, {});
  for (const auto& victim : std::views::reverse(taken)) {
    bring_back(*victim.reservation);
    if (!enough()) add(victim);
  }
}

IgnoredEvictions::IgnoredEvictions(std::vector<Reservation*> evicting) : evicting_(std::move(evicting)) {
  set_state(Reservation::State::Reserved);
}

IgnoredEvictions::~IgnoredEvictions() { set_state(Reservation::State::Evicting); }

void IgnoredEvictions::set_state(Reservation::State state) const {
  for (auto* reservation : evicting_) {
    auto& tree = *reservation->queue->tree;
    tree.credit(*reservation);
    reservation->state = state;
    tree.charge(*reservation);
    reservation->booking.set_planned(state == Reservation::State::Reserved);
  }
}

Victims find_victims(const CycleState& cycle, const Need& need) {
  if (!cycle.queue.preempts() || has_room(cycle, need)) return {};
  if (cycle.headroom && !cycle.headroom->covers(cycle.queue, cycle.pending.rank, need.claims)) return {};
  return cycle.configuration.fair_sharing ? victims_by_share(cycle, need) : victims_by_priority(cycle, need);
}

bool includes_held_quota(const Victims& victims) {
  return std::ranges::any_of(
      victims, [](const Victim& each) { return each.reservation->state == Reservation::State::Nominated; });
}

Preempt preemption_of(const CycleState& cycle, const Victim& victim) {
  const auto& tree = cycle.tree();
  const auto& ticket = cycle.pending.ticket;
  const auto& queue = *victim.reservation->queue;
  return {victim.reservation->workload.ticket,
          victim.reason,
          {ticket.key, ticket.uid, cycle.pending.job_uid, tree.path(cycle.queue.account)},
          tree.path(queue.account),
          cycle.now,
          queue.time_policy.preemption_notice,
          victim.reason == PreemptionReason::ForPromisedStart || victim.reservation->workload.over_budget
              ? Duration{}
              : queue.time_policy.protection(&queue == &cycle.queue)};
}

}  // namespace oncue
