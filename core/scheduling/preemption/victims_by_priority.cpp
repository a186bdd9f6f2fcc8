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
  Tenant* pop() {
    if (empty()) return nullptr;
    std::ranges::pop_heap(queues_, later);
    auto first = std::move(queues_.back());
    queues_.pop_back();
    auto* tenant = first.pop();
    add(std::move(first));
    return tenant;
  }

 private:
  static bool later(const Candidates& left, const Candidates& right) {
    return GivesWaySooner{}(right.front(), left.front());
  }

  std::vector<Candidates> queues_;
};

/// Preemption without fair sharing. Candidates give way in three groups:
///  1. borrowers of quota that belongs to the contender's side of the tree;
///  2. other borrowers, which the contender outranks;
///  3. the contender's own queue.
class PrioritySearch {
 public:
  PrioritySearch(const Contender& contender, const Need& need)
      : contender_(contender), need_(need), tree_(contender.tree()), home_(contender.queue.account) {
    const auto owner = tree_.planned.nearest_with_room(home_, need.claims);
    for (auto* queue : tree_.queues()) {
      if (queue == &contender.queue || !overdrawn(*queue)) continue;
      auto& group = owner && !tree_.is_within(queue->account, *owner) ? debtors_ : rivals_;
      group.add({*queue, contender, need, false});
    }
    neighbours_.add({contender.queue, contender, need, true});
  }

  /// Some rivals give way only to a contender that ends up not borrowing, so there are two ways to try.
  Victims run() const {
    const bool may_not_borrow = borrowing_rule().policy == PreemptionPolicy::Never;
    const bool under_nominal = std::ranges::all_of(need_.contested, [&](Slot slot) {
      return tree_.planned.usage(home_, slot) < tree_.planned.quota(home_, slot);
    });
    if ((debtors_.empty() && rivals_.empty()) || (may_not_borrow && !under_nominal)) return attempt(true);
    const bool borrow_first = !may_not_borrow || !debtors_.empty();
    auto victims = attempt(borrow_first);
    return victims.empty() ? attempt(!borrow_first) : victims;
  }

 private:
  const BorrowWithinCohort& borrowing_rule() const {
    return contender_.queue.spec().preemption.borrow_within_cohort;
  }

  /// Whether the queue, and each cohort between it and the contender's side, is above its quota.
  bool overdrawn(const Queue& queue) const {
    for (auto at = queue.account; !tree_.is_within(home_, at); at = *tree_.planned.parent(at)) {
      if (!borrows_contested(tree_, at, need_)) return false;
    }
    return true;
  }

  bool yields_to_a_borrower(const Tenant& rival) const {
    const auto priority = rival.occupant.rank.priority;
    return borrowing_rule().policy != PreemptionPolicy::Never &&
           priority < contender_.applicant.rank.priority &&
           priority <= borrowing_rule().max_priority_threshold.value_or(priority);
  }

  bool is_within_own_quota() const { return tree_.planned.nearest_with_room(home_, need_.claims) == home_; }

  /// Only evictions in its own queue can bring that about.
  bool can_do_without_borrowing() const {
    Absence absence(tree_);
    for (auto left = neighbours_; !is_within_own_quota();) {
      if (left.empty()) return false;
      absence.add({left.pop()});
    }
    return true;
  }

  Victims attempt(bool borrowing) const {
    if (!borrowing && !can_do_without_borrowing()) return {};
    const auto enough = [&] { return has_room(contender_, need_) && (borrowing || is_within_own_quota()); };
    Absence absence(tree_);
    for (const auto* group : {&debtors_, &rivals_, &neighbours_}) {
      if (group == &rivals_ && borrowing && borrowing_rule().policy == PreemptionPolicy::Never) continue;
      auto left = *group;
      while (auto* tenant = left.pop()) {
        auto reason =
            group == &neighbours_ ? PreemptionReason::InClusterQueue : PreemptionReason::InCohortReclamation;
        if (group == &rivals_ && yields_to_a_borrower(*tenant)) {
          reason = PreemptionReason::InCohortReclaimWhileBorrowing;
        } else if (group == &rivals_ && borrowing) {
          continue;
        }
        if (!overdrawn(*tenant->queue)) continue;
        absence.add({tenant, reason});
        if (!enough()) continue;
        absence.spare(enough);
        return absence.victims();
      }
    }
    return {};
  }

  const Contender& contender_;
  const Need& need_;
  Tree& tree_;
  Account home_;
  Group debtors_;
  Group rivals_;
  Group neighbours_;
};

}  // namespace

Victims victims_by_priority(const Contender& contender, const Need& need) {
  return PrioritySearch(contender, need).run();
}

}  // namespace oncue
