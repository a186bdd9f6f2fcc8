#include "core/scheduling/candidates.hpp"

#include <algorithm>
#include <set>

namespace oncue {
namespace {

bool allows(PreemptionPolicy policy, const Rank& preemptor, const Rank& candidate) {
  switch (policy) {
    case PreemptionPolicy::Never: return false;
    case PreemptionPolicy::LowerPriority: return candidate.priority < preemptor.priority;
    case PreemptionPolicy::LowerOrNewerEqualPriority:
      return std::tie(candidate.priority, preemptor.timestamp) <
             std::tie(preemptor.priority, candidate.timestamp);
    case PreemptionPolicy::Any: break;
  }
  return true;
}

}  // namespace

bool has_room(const Contender& contender, const Need& need) {
  return contender.tree().planned.fits(contender.queue.account, need.claims) &&
         (!need.placeable || need.placeable());
}

bool borrows_contested(const Tree& tree, Account account, const Need& need) {
  return std::ranges::any_of(need.contested, [&](Slot slot) { return tree.planned.borrows(account, slot); });
}

bool gives_way_sooner(const Tenant* left, const Tenant* right) {
  const auto& one = left->occupant;
  const auto& other = right->occupant;
  return std::tie(one.rank.priority, other.reserved_at, other.rank.arrival) <
         std::tie(other.rank.priority, one.reserved_at, one.rank.arrival);
}

std::vector<Tenant*> candidates_in(Queue& queue, const Contender& contender, const Need& need) {
  const auto& policies = contender.queue.spec().preemption;
  const auto policy =
      &queue == &contender.queue ? policies.within_cluster_queue : policies.reclaim_within_cohort;
  std::vector<Tenant*> candidates;
  if (policy == PreemptionPolicy::Never || queue.closed) return candidates;
  std::set<std::string> immune;
  if (&queue != &contender.queue)
    immune = contender.tree().precedents.protected_from(contender.applicant.ticket.uid);
  for (auto& entry : queue.tenants) {
    auto& tenant = entry.second;
    if (tenant.tenure != Tenant::Tenure::Leaving &&
        allows(policy, contender.applicant.rank, tenant.occupant.rank) &&
        std::ranges::any_of(need.contested, [&](Slot slot) { return tenant.claims.contains(slot); }) &&
        !immune.contains(tenant.occupant.ticket.uid)) {
      candidates.push_back(&tenant);
    }
  }
  std::ranges::sort(candidates, gives_way_sooner);
  if (orders_by_usage(queue, contender.configuration)) {
    std::ranges::stable_sort(candidates, std::greater{}, [&](const Tenant* tenant) {
      return contender.usage_of(tenant->occupant.local_queue);
    });
  }
  return candidates;
}

}  // namespace oncue
