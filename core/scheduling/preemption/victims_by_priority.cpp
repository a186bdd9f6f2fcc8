#include <algorithm>

#include "core/scheduling/preemption/candidates.hpp"

namespace oncue {
namespace {

/// The candidates of several queues, merged into one order.
class Group {
 public:
  void add(Candidates candidates) {
    if (candidates.empty()) return;
    queues_.push_back(std::move(candidates));
    std::ranges::push_heap(queues_, later);
  }

  bool empty() const { return queues_.empty(); }

  /// Null if there is none left.
  Reservation* pop() {
    if (empty()) return nullptr;
    std::ranges::pop_heap(queues_, later);
    auto first = std::move(queues_.back());
    queues_.pop_back();
    auto* reservation = first.pop();
    add(std::move(first));
    return reservation;
  }

 private:
  static bool later(const Candidates& left, const Candidates& right) {
    return EvictionOrder{}(right.front(), left.front());
  }

  std::vector<Candidates> queues_;
};

/// Preemption without fair sharing. Candidates are evicted in three groups:
///  1. borrowers outside the nearest queue or cohort, from the preemptor's up, whose quota has room for it;
///  2. other borrowers, which `borrowWithinCohort` must allow if the preemptor borrows too;
///  3. workloads in the preemptor's own ClusterQueue.
class PrioritySearch {
 public:
  PrioritySearch(const CycleState& cycle, const Need& need)
      : cycle_(cycle), need_(need), tree_(cycle.tree()), home_(cycle.queue.account) {
    same_queue_.add({cycle.queue, cycle, need, true});
    if (cycle.queue.spec().preemption.reclaim_within_cohort == PreemptionPolicy::Never) return;
    const auto owner = tree_.planned.nearest_with_room(home_, need.claims);
    for (auto* queue : tree_.queues()) {
      if (queue == &cycle.queue || !overdrawn(*queue)) continue;
      auto& group = owner && !tree_.is_within(queue->account, *owner) ? reclaimable_ : other_borrowers_;
      group.add({*queue, cycle, need, false});
    }
  }

  /// Some candidates may be evicted only if the preemptor ends up not borrowing, so the search may run both
  /// ways.
  Victims run() const {
    const bool may_not_borrow = borrowing_rule().policy == PreemptionPolicy::Never;
    const bool under_nominal = std::ranges::all_of(need_.contested, [&](Slot slot) {
      return tree_.planned.usage(home_, slot) < tree_.planned.quota(home_, slot);
    });
    if ((reclaimable_.empty() && other_borrowers_.empty()) || (may_not_borrow && !under_nominal))
      return attempt(true);
    const bool borrow_first = !may_not_borrow || !reclaimable_.empty();
    auto victims = attempt(borrow_first);
    return victims.empty() ? attempt(!borrow_first) : victims;
  }

 private:
  const BorrowWithinCohort& borrowing_rule() const {
    return cycle_.queue.spec().preemption.borrow_within_cohort;
  }

  /// Whether the queue borrows a contested resource, and so does each cohort above it that does not contain the
  /// preemptor's queue.
  bool overdrawn(const ClusterQueueState& queue) const {
    for (auto at = queue.account; !tree_.is_within(home_, at); at = *tree_.planned.parent(at)) {
      if (!borrows_contested(tree_, at, need_)) return false;
    }
    return true;
  }

  bool yields_to_a_borrower(const Reservation& rival) const {
    const auto priority = rival.workload.rank.priority;
    return borrowing_rule().policy != PreemptionPolicy::Never && priority < cycle_.pending.rank.priority &&
           priority <= borrowing_rule().max_priority_threshold.value_or(priority);
  }

  bool is_within_own_quota() const { return tree_.planned.nearest_with_room(home_, need_.claims) == home_; }

  /// Whether evictions in the preemptor's own ClusterQueue can bring it within its quota. No others could.
  bool can_do_without_borrowing() const {
    SimulatedEviction eviction(tree_);
    for (auto left = same_queue_; !is_within_own_quota();) {
      if (left.empty()) return false;
      eviction.add({left.pop()});
    }
    return true;
  }

  Victims attempt(bool borrowing) const {
    if (!borrowing && !can_do_without_borrowing()) return {};
    const auto enough = [&] { return has_room(cycle_, need_) && (borrowing || is_within_own_quota()); };
    SimulatedEviction eviction(tree_);
    for (const auto* group : {&reclaimable_, &other_borrowers_, &same_queue_}) {
      if (group == &other_borrowers_ && borrowing && borrowing_rule().policy == PreemptionPolicy::Never)
        continue;
      auto left = *group;
      while (auto* reservation = left.pop()) {
        auto reason =
            group == &same_queue_ ? PreemptionReason::InClusterQueue : PreemptionReason::InCohortReclamation;
        if (group == &other_borrowers_ && yields_to_a_borrower(*reservation)) {
          reason = PreemptionReason::InCohortReclaimWhileBorrowing;
        } else if (group == &other_borrowers_ && borrowing) {
          continue;
        }
        if (!overdrawn(*reservation->queue)) continue;
        eviction.add({reservation, reason});
        if (!enough()) continue;
        eviction.spare(enough);
        return eviction.victims();
      }
    }
    return {};
  }

  const CycleState& cycle_;
  const Need& need_;
  CohortTree& tree_;
  Account home_;
  Group reclaimable_;
  Group other_borrowers_;
  Group same_queue_;
};

}  // namespace

Victims victims_by_priority(const CycleState& cycle, const Need& need) {
  return PrioritySearch(cycle, need).run();
}

}  // namespace oncue
