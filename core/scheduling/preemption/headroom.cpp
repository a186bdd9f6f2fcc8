#include "core/scheduling/preemption/headroom.hpp"

#include <cmath>
#include <limits>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

/// The last rank with this priority and timestamp.
Rank last_rank(std::int32_t priority, Time timestamp = Time::max()) {
  return {priority, timestamp, std::numeric_limits<std::uint64_t>::max()};
}

}  // namespace

Amounts Headroom::reach(const ClusterQueueState& queue, const Rank& rank) {
  const auto freed = evictable(queue, rank);
  Amounts amounts;
  for (const auto slot : queue.layout.slots) amounts.push_back(most(queue.account, slot, freed));
  return amounts;
}

Amounts Headroom::reach_at(const ClusterQueueState& queue, const Rank& place) {
  // With ageing, a workload of any priority may come next.
  const bool ages = queue.time_policy.ageing_step > Duration{};
  return reach(queue, ages ? Rank{queue.pending_queue.highest_priority(), Time::min()} : place);
}

bool Headroom::covers(const ClusterQueueState& queue, const Rank& rank, const Claims& claims) {
  const auto freed = evictable(queue, rank);
  return std::ranges::all_of(claims, [&](const auto& claim) {
    return claim.second.approximate() <= most(queue.account, claim.first, freed);
  });
}

Headroom::Evictable Headroom::evictable(const ClusterQueueState& queue, const Rank& rank) {
  using enum PreemptionPolicy;
  const auto& policies = queue.spec().preemption;
  Evictable evictable;
  if (const auto policy = policies.within_cluster_queue; policy != Never) {
    const auto safe = last_rank(rank.priority, policy == LowerPriority ? Time::max() : rank.timestamp);
    evictable.own = tree_.planned_after(queue.account, policy == Any ? nullptr : &safe);
  }
  if (policies.reclaim_within_cohort == Never) return evictable;
  evictable.by_reclaiming = held_by_borrowers(queue, policies.reclaim_within_cohort, rank.priority);
  if (!fair_sharing_ && policies.borrow_within_cohort.policy != Never)
    evictable.while_borrowing = held_by_borrowers(queue, LowerPriority, rank.priority);
  return evictable;
}

Claims Headroom::held_by_borrowers(const ClusterQueueState& except, PreemptionPolicy policy,
                                   std::int32_t priority) {
  if (!borrowers_) {
    borrowers_.emplace();
    for (const auto* queue : tree_.queues()) {
      if (tree_.planned.borrows(queue->account)) borrowers_->push_back(queue->account);
    }
  }
  const auto safe = last_rank(priority);
  const auto* start = policy == PreemptionPolicy::LowerPriority ? &safe : nullptr;
  const auto [total, added] = held_by_borrowers_.try_emplace(start ? std::optional(priority) : std::nullopt);
  if (added) {
    for (const auto account : *borrowers_) {
      for (const auto& [slot, amount] : tree_.planned_after(account, start)) total->second[slot] += amount;
    }
  }
  auto others = total->second;
  if (!tree_.planned.borrows(except.account)) return others;
  for (const auto& [slot, amount] : tree_.planned_after(except.account, start)) others[slot] -= amount;
  return others;
}

double Headroom::most(Account account, Slot slot, const Evictable& evictable) {
  const auto own = value_of(evictable.own, slot);
  const auto at_home = tree_.planned.available(account, slot) + own;
  const auto anyhow = std::max(at_home + value_of(evictable.while_borrowing, slot), Quantity{}).approximate();
  const auto reclaimable = value_of(evictable.by_reclaiming, slot);
  if (reclaimable.is_zero()) return anyhow;
  return std::max(anyhow, std::min((at_home + reclaimable).approximate(), entitlement(account, slot, own)));
}

/// The most that a workload can ask for and still reclaim, once it has evicted `own` in its own queue. It must
/// stay within the quota of its queue, or of a cohort below the root. Under fair sharing it may go beyond that
/// until the share of that queue or cohort is above those of all its siblings.
double Headroom::entitlement(Account account, Slot slot, Quantity own) {
  const auto& ledger = tree_.planned;
  double most = 0;
  for (auto extra = own; ledger.parent(account); account = *ledger.parent(account)) {
    double room = (ledger.quota(account, slot) - ledger.usage(account, slot) + extra).approximate();
    if (const double rival = fair_sharing_ ? highest_share_beside(account) : 0; rival > 0) {
      if (std::isinf(rival)) return rival;
      const double borrowable = rival / ledger.share_per_unit(account, slot).approximate();
      constexpr double rounding = 1e-9;
      room += borrowable + rounding * (borrowable + std::abs(room));
    }
    most = std::max(most, room);
    extra += ledger.withheld(account, slot);
  }
  return most;
}

double Headroom::highest_share_beside(Account account) {
  const auto parent = *tree_.planned.parent(account);
  const auto [at, added] = highest_.try_emplace(parent);
  auto& highest = at->second;
  if (added) {
    for (const auto child : tree_.children(parent)) {
      const double share = tree_.planned.share(child).approximate();
      highest = share > highest.first ? Highest{child, share, highest.first}
                                      : Highest{highest.child, highest.first, std::max(highest.second, share)};
    }
  }
  return highest.child == account ? highest.second : highest.first;
}

}  // namespace oncue
