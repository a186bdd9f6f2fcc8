#include "core/scheduling/preemption/candidates.hpp"

#include <algorithm>
#include <set>

namespace oncue {

bool may_evict(PreemptionPolicy policy, const Rank& preemptor, const Rank& candidate) {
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

bool has_room(const Contender& contender, const Need& need) {
  return contender.tree().planned.fits(contender.queue.account, need.claims) &&
         (!need.placeable || need.placeable());
}

bool borrows_contested(const Tree& tree, Account account, const Need& need) {
  return std::ranges::any_of(need.contested, [&](Slot slot) { return tree.planned.borrows(account, slot); });
}

Candidates::Candidates(Queue& queue, const Contender& contender, const Need& need, bool by_usage)
    : next_(queue.weakest_first.begin()),
      end_(queue.closed ? next_ : queue.weakest_first.end()),
      rank_(&contender.applicant.rank),
      need_(&need) {
  const auto& policies = contender.queue.spec().preemption;
  const bool own = &queue == &contender.queue;
  policy_ = own ? policies.within_cluster_queue : policies.reclaim_within_cohort;
  if (!own) immune_ = contender.tree().precedents.protected_from(contender.applicant.ticket.uid);
  if (!find_next() || !by_usage || !orders_by_usage(queue.spec(), contender.configuration)) return;
  while (find_next()) {
  }
  found_.sort([&](const Tenant* left, const Tenant* right) {
    return contender.usage_of(left->occupant.local_queue) > contender.usage_of(right->occupant.local_queue);
  });
}

Tenant* Candidates::pop() {
  if (found_.empty()) return nullptr;
  auto* tenant = found_.front();
  found_.pop_front();
  if (found_.empty()) find_next();
  return tenant;
}

bool Candidates::find_next() {
  while (policy_ != PreemptionPolicy::Never && next_ != end_) {
    auto* tenant = *next_++;
    const auto& occupant = tenant->occupant;
    if (policy_ != PreemptionPolicy::Any && occupant.rank.priority > rank_->priority) next_ = end_;
    if (tenant->tenure != Tenant::Tenure::Leaving && may_evict(policy_, *rank_, occupant.rank) &&
        std::ranges::any_of(need_->contested, [&](Slot slot) { return tenant->claims.contains(slot); }) &&
        !immune_.contains(occupant.ticket.uid)) {
      found_.push_back(tenant);
      return true;
    }
  }
  return false;
}

}  // namespace oncue
