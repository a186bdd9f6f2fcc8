#include "core/scheduling/preemption/candidates.hpp"

namespace oncue {
namespace {

/// Preemption under fair sharing. Victims come from the branch of the tree with the highest share, for as long
/// as a strategy finds that fair. Every share is taken as if the contender were already admitted.
class ShareSearch {
 public:
  ShareSearch(const Contender& contender, const Need& need)
      : contender_(contender),
        need_(need),
        tree_(contender.tree()),
        home_(contender.queue.account),
        candidates_(tree_.plan().members.size()),
        passed_over_(candidates_.size()),
        absence_(tree_) {
    for (auto* queue : tree_.queues()) {
      if (queue->account != home_ && !borrows_contested(tree_, queue->account, need)) continue;
      candidates_[queue->account] = {*queue, contender, need, true};
    }
  }

  Victims run() {
    const auto& strategies = contender_.configuration.fair_sharing->preemption_strategies;
    tree_.planned.charge(home_, need_.claims);
    const bool found = first_round(strategies.front()) || (strategies.size() > 1 && second_round());
    tree_.planned.credit(home_, need_.claims);
    if (!found) return {};
    absence_.spare([&] { return has_room(contender_, need_); });
    return absence_.victims();
  }

 private:
  bool first_round(PreemptionStrategy strategy) {
    const bool within_nominal = !borrows_contested(tree_, home_, need_);
    while (const auto target = next_target(0)) {
      auto& line = candidates_[*target];
      auto* tenant = line.pop();
      if (*target == home_ || within_nominal) {
        const auto reason =
            *target == home_ ? PreemptionReason::InClusterQueue : PreemptionReason::InCohortReclamation;
        if (take(tenant, reason)) return true;
        continue;
      }
      for (; tenant && !is_fair(strategy, *tenant); tenant = line.pop())
        passed_over_[*target].push_back(tenant);
      if (tenant && take(tenant, PreemptionReason::InCohortFairSharing)) return true;
    }
    return false;
  }

  /// The laxer strategy takes at most one more from each queue.
  bool second_round() {
    candidates_ = passed_over_;
    while (const auto target = next_target(0)) {
      auto* tenant = candidates_[*target].front();
      candidates_[*target] = {};
      if (!is_fair(PreemptionStrategy::LessThanInitialShare, *tenant)) continue;
      if (take(tenant, PreemptionReason::InCohortFairSharing)) return true;
    }
    return false;
  }

  /// True once the contender fits.
  bool take(Tenant* tenant, PreemptionReason reason) {
    absence_.add({tenant, reason});
    tree_.planned.credit(home_, need_.claims);
    const bool enough = has_room(contender_, need_);
    tree_.planned.charge(home_, need_.claims);
    return enough;
  }

  /// Compares the two branches at the point where the contender's and the tenant's paths meet.
  bool is_fair(PreemptionStrategy strategy, Tenant& tenant) const {
    const auto ours = tree_.planned.share(tree_.branch(home_, tenant.queue->account));
    const auto theirs = tree_.branch(tenant.queue->account, home_);
    if (strategy == PreemptionStrategy::LessThanInitialShare) return ours < tree_.planned.share(theirs);
    const Absence without(tree_, {{&tenant}});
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
    return GivesWaySooner{}(candidates_[left].front(), candidates_[right].front());
  }

  const Contender& contender_;
  const Need& need_;
  Tree& tree_;
  Account home_;
  std::vector<Candidates> candidates_;
  std::vector<Candidates> passed_over_;
  Absence absence_;
};

}  // namespace

Victims victims_by_share(const Contender& contender, const Need& need) {
  return ShareSearch(contender, need).run();
}

}  // namespace oncue
