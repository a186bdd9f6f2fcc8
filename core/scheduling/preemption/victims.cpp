#include "core/scheduling/preemption/victims.hpp"

#include <array>
#include <functional>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "core/scheduling/preemption/candidates.hpp"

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
  return cycle.configuration.fair_sharing ? victims_by_share(cycle, need) : victims_by_priority(cycle, need);
}

Preempt preemption_notice(const CycleState& preemptor, const Victim& victim) {
  static constexpr std::array<std::pair<const char*, const char*>, 4> wording{{
      {"InClusterQueue", "prioritization in the ClusterQueue"},
      {"InCohortReclamation", "reclamation within the cohort"},
      {"InCohortFairSharing", "Fair Sharing within the cohort"},
      {"InCohortReclaimWhileBorrowing", "reclamation within the cohort while borrowing"},
  }};
  const auto& [reason, words] = wording.at(static_cast<std::size_t>(victim.reason));
  const auto& tree = preemptor.tree();
  return {victim.reservation->workload.ticket, reason,
          fmt::format("Preempted to accommodate {} due to {}; preemptor path: {}; preemptee path: {}",
                      name_preemptor(preemptor.pending), words, tree.path(preemptor.queue.account),
                      tree.path(victim.reservation->queue->account))};
}

}  // namespace oncue
