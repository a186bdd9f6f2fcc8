#include "core/scheduling/preemption/candidates.hpp"

namespace oncue {
namespace {

/// Preemption under fair sharing. Victims come from the branch of the tree with the highest share, for as long
/// as `preemptionStrategies` allows. Every share is computed as if the preemptor were already admitted.
class ShareSearch {
 public:
  ShareSearch(const CycleState& cycle, const Need& need)
      : cycle_(cycle),
        need_(need),
        tree_(cycle.tree()),
        home_(cycle.queue.account),
        candidates_(tree_.plan().members.size()),
        passed_over_(candidates_.size()),
        eviction_(tree_) {
    for (auto* queue : tree_.queues()) {
      if (queue->account != home_ && !borrows_contested(tree_, queue->account, need)) continue;
      candidates_[queue->account] = {*queue, cycle, need, true};
    }
  }

  Victims run() {
    const auto& strategies = cycle_.configuration.fair_sharing->preemption_strategies;
    tree_.planned.charge(home_, need_.claims);
    const bool found = first_round(strategies.front()) || (strategies.size() > 1 && second_round());
    tree_.planned.credit(home_, need_.claims);
    if (!found) return {};
    eviction_.spare([&] { return has_room(cycle_, need_); });
    return eviction_.victims();
  }

 private:
  bool first_round(PreemptionStrategy strategy) {
    const bool within_nominal = !borrows_contested(tree_, home_, need_);
    while (const auto target = next_target(0)) {
      auto& candidates = candidates_[*target];
      auto* reservation = candidates.pop();
      if (*target == home_ || within_nominal) {
        const auto reason =
            *target == home_ ? PreemptionReason::InClusterQueue : PreemptionReason::InCohortReclamation;
        if (take(reservation, reason)) return true;
        continue;
      }
      for (; reservation && !is_fair(strategy, *reservation); reservation = candidates.pop())
        passed_over_[*target].push_back(reservation);
      if (reservation && take(reservation, PreemptionReason::InCohortFairSharing)) return true;
    }
    return false;
  }

  /// Retries the rejected candidates with LessThanInitialShare, and takes at most one more from each queue.
  bool second_round() {
    candidates_ = passed_over_;
    while (const auto target = next_target(0)) {
      auto* reservation = candidates_[*target].front();
      candidates_[*target] = {};
      if (!is_fair(PreemptionStrategy::LessThanInitialShare, *reservation)) continue;
      if (take(reservation, PreemptionReason::InCohortFairSharing)) return true;
    }
    return false;
  }

  /// Adds a victim. Returns true once the preemptor fits.
  bool take(Reservation* reservation, PreemptionReason reason) {
    eviction_.add({reservation, reason});
    tree_.planned.credit(home_, need_.claims);
    const bool enough = has_room(cycle_, need_);
    tree_.planned.charge(home_, need_.claims);
    return enough;
  }

  /// Compares the shares of the preemptor's and the candidate's branches, just below their nearest common
  /// cohort.
  bool is_fair(PreemptionStrategy strategy, Reservation& reservation) const {
    const auto ours = tree_.planned.share(tree_.branch(home_, reservation.queue->account));
    const auto theirs = tree_.branch(reservation.queue->account, home_);
    if (strategy == PreemptionStrategy::LessThanInitialShare) return ours < tree_.planned.share(theirs);
    const SimulatedEviction without(tree_, {{&reservation}});
    return ours <= tree_.planned.share(theirs);
  }

  /// The queue to take from next, found by following the highest share down from `account`.
  std::optional<Account> next_target(Account account) const {
    if (!tree_.is_within(home_, account) && !tree_.planned.borrows(account)) return std::nullopt;
    if (tree_.queue_at(account)) return candidates_[account].empty() ? std::nullopt : std::optional(account);
    struct Option {
      Account target;
      Share share;
      bool is_cohort;
    };
    std::optional<Option> best;
    for (const auto child : tree_.children(account)) {
      const auto target = next_target(child);
      if (!target) continue;
      const Option option{*target, tree_.planned.share(child), *target != child};
      const auto order =
          best ? std::tie(option.share, option.is_cohort) <=> std::tie(best->share, best->is_cohort)
               : std::weak_ordering::greater;
      if (std::is_gt(order) || (std::is_eq(order) && offers_sooner(option.target, best->target))) best = option;
    }
    return best ? std::optional(best->target) : std::nullopt;
  }

  bool offers_sooner(Account left, Account right) const {
    if (left == home_ || right == home_) return right == home_;
    return EvictionOrder{}(candidates_[left].front(), candidates_[right].front());
  }

  const CycleState& cycle_;
  const Need& need_;
  CohortTree& tree_;
  Account home_;
  std::vector<Candidates> candidates_;
  std::vector<Candidates> passed_over_;
  SimulatedEviction eviction_;
};

}  // namespace

Victims victims_by_share(const CycleState& cycle, const Need& need) { return ShareSearch(cycle, need).run(); }

}  // namespace oncue
