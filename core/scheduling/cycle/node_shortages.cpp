#include "core/scheduling/cycle/node_shortages.hpp"

#include "core/common/lookup.hpp"
#include "core/scheduling/preemption/candidates.hpp"
#include "core/topology/room_survey.hpp"

namespace oncue {
namespace {

Victims evictable_by(const ClusterQueueState& queue, const Rank& rank,
                     const std::vector<Reservation*>& running) {
  const auto& policies = queue.spec().preemption;
  Victims victims;
  for (auto* each : running) {
    const auto policy = each->queue == &queue ? policies.within_cluster_queue : policies.reclaim_within_cohort;
    if (may_evict(policy, rank, each->workload.rank)) victims.push_back({each});
  }
  return victims;
}

}  // namespace

void NodeShortages::add(const CycleState& cycle, const std::vector<GangRoom>& gangs) {
  // Gangs take room from each other, and so does a leader that may go anywhere.
  if (gangs.size() != 1) return mark_incomplete();
  const auto& [survey, count] = gangs.front();
  if (survey->leader() && !survey->shape().is_required()) return mark_incomplete();
  auto& wanted = wanted_.try_emplace(survey, Wanted{survey, count}).first->second;
  wanted.fewest = std::min(wanted.fewest, count);
  if (!cycle.queue.preempts()) return;
  const auto& rank = cycle.pending.rank;
  const auto alike = std::ranges::find_if(wanted.preemptors, [&](const Preemptors& each) {
    return each.queue == &cycle.queue && each.rank.priority == rank.priority;
  });
  if (alike == wanted.preemptors.end()) return wanted.preemptors.push_back({&cycle.queue, rank, count});
  *alike = {&cycle.queue, std::min(alike->rank, rank), std::min(alike->count, count)};
}

bool NodeShortages::may_be_over(CohortTree& tree) {
  const bool over =
      std::ranges::any_of(wanted_, [&](const auto& each) { return may_be_over(tree, each.second); });
  seen_ = ledger_.freed.version();
  return over;
}

bool NodeShortages::may_be_over(CohortTree& tree, const Wanted& wanted) {
  const auto survey = wanted.survey.lock();
  if (!survey) return true;
  survey->refresh();
  if (survey->has_room_for(wanted.fewest)) return true;
  if (wanted.preemptors.empty()) return false;
  const auto& shape = survey->shape();
  const auto level = shape.is_required() ? shape.level : survey->index().lowest();
  std::set<Site> sites;
  ledger_.freed.for_each_since(seen_, [&](NodeIndex node) {
    if (const auto site = survey->index().site_of(node, level)) sites.insert(*site);
  });
  // Pods that may spread over the cluster are helped by any room.
  const auto helps = [&](Site site, std::int32_t count) {
    survey->refresh();
    const auto room = survey->alone(level, site);
    return shape.is_required() ? room.usable >= shape.in_whole_slices(count) : room.pods > 0;
  };
  for (const auto site : sites) {
    if (helps(site, wanted.fewest)) return true;
    const auto* running = lookup(occupants(tree, *survey, level), site);
    if (!running) continue;
    for (const auto& [queue, rank, count] : wanted.preemptors) {
      const SimulatedEviction eviction(tree, evictable_by(*queue, rank, *running));
      if (helps(site, count)) return true;
    }
  }
  return false;
}

const NodeShortages::Occupants& NodeShortages::occupants(const CohortTree& tree, const RoomSurvey& survey,
                                                         std::size_t level) {
  const auto [at, added] = occupants_.try_emplace({&survey.index(), level});
  if (!added) return at->second;
  for (const auto* queue : tree.queues()) {
    for (auto* reservation : queue->by_eviction_order) {
      if (reservation->state != Reservation::State::Reserved) continue;
      for (const auto node : reservation->booking.nodes()) {
        const auto site = survey.index().site_of(node, level);
        if (!site) continue;
        auto& running = at->second[*site];
        if (running.empty() || running.back() != reservation) running.push_back(reservation);
      }
    }
  }
  return at->second;
}

}  // namespace oncue
