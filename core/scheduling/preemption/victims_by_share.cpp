#include "core/common/lookup.hpp"
#include "core/scheduling/preemption/candidates.hpp"
#include "core/scheduling/queues/tournament.hpp"

namespace oncue {
namespace {

/// The next victim that a branch of the tree offers. The lesser offer is taken first.
struct VictimOffer {
  Share share;
  bool from_cohort = false;
  bool from_home = false;
  const Reservation* reservation = nullptr;

  bool operator<(const VictimOffer& other) const {
    const auto order =
        std::tie(other.share, other.from_cohort, from_home) <=> std::tie(share, from_cohort, other.from_home);
    return std::is_eq(order) ? EvictionOrder{}(reservation, other.reservation) : std::is_lt(order);
  }
};

/// Preemption under fair sharing. Victims come from the branch of the tree with the highest share, for as long
/// as `preemptionStrategies` allows. Every share is computed as if the preemptor were already admitted.
class ShareSearch {
 public:
  ShareSearch(const CycleState& cycle, const Need& need)
      : cycle_(cycle), need_(need), tree_(cycle.tree()), home_(cycle.queue.account), eviction_(tree_) {
    const auto add = [&](ClusterQueueState& queue) {
      Candidates found(queue, cycle, need, true);
      if (!found.empty()) candidates_.emplace(queue.account, std::move(found));
    };
    add(cycle.queue);
    if (cycle.queue.spec().preemption.reclaim_within_cohort == PreemptionPolicy::Never) return;
    for (auto* queue : tree_.queues()) {
      if (queue->account != home_ && borrows_contested(tree_, queue->account, need)) add(*queue);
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
    if (candidates_.empty()) return false;
    const bool within_nominal = !borrows_contested(tree_, home_, need_);
    auto targets = targets_by([&](Account queue) -> const Reservation* {
      const auto* left = lookup(candidates_, queue);
      return left && !left->empty() ? left->front() : nullptr;
    });
    while (const auto target = targets.winner()) {
      auto& candidates = candidates_.at(*target);
      if (*target == home_ || within_nominal) {
        const auto reason =
            *target == home_ ? PreemptionReason::InClusterQueue : PreemptionReason::InCohortReclamation;
        if (take(candidates.pop(), reason)) return true;
      } else if (auto* fair = next_fair(strategy, *target, candidates)) {
        if (take(fair, PreemptionReason::InCohortFairSharing)) return true;
      }
      targets.update(*target);
    }
    return false;
  }

  /// Takes the queue's candidates up to the first that the strategy allows evicting. Null if there is none.
  Reservation* next_fair(PreemptionStrategy strategy, Account queue, Candidates& candidates) {
    const auto [ours, theirs] = shares_without(queue, {});
    while (auto* reservation = candidates.pop()) {
      const bool fair = strategy == PreemptionStrategy::LessThanInitialShare
                            ? ours < theirs
                            : ours <= shares_without(queue, reservation->claims).second;
      if (fair) return reservation;
      passed_over_.try_emplace(queue, reservation);
      if (strategy == PreemptionStrategy::LessThanInitialShare || theirs < ours) candidates = {};
    }
    return nullptr;
  }

  /// Retries the first rejected candidate of each queue with LessThanInitialShare.
  bool second_round() {
    if (passed_over_.empty()) return false;
    auto targets = targets_by([&](Account queue) { return value_of(passed_over_, queue); });
    while (const auto target = targets.winner()) {
      auto* reservation = passed_over_.extract(*target).mapped();
      const auto [ours, theirs] = shares_without(*target, {});
      if (ours < theirs && take(reservation, PreemptionReason::InCohortFairSharing)) return true;
      targets.update(*target);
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

  /// The shares of the preemptor's branch and of the queue's, just below their nearest common cohort, if the
  /// queue gave up `claims`.
  std::pair<Share, Share> shares_without(Account queue, const Claims& claims) const {
    auto& ledger = tree_.planned;
    ledger.credit(queue, claims);
    const std::pair shares(ledger.share(tree_.branch(home_, queue)), ledger.share(tree_.branch(queue, home_)));
    ledger.charge(queue, claims);
    return shares;
  }

  /// Follows the highest share down the tree, among the queues for which `next_of` gives a candidate.
  template <class NextOf>
  Tournament<VictimOffer> targets_by(NextOf next_of) const {
    return {tree_, [this, next_of](Account branch, Account queue) -> std::optional<VictimOffer> {
              const auto* next = next_of(queue);
              if (!next || (!tree_.is_within(home_, branch) && !tree_.planned.borrows(branch)))
                return std::nullopt;
              return VictimOffer{tree_.planned.share(branch), branch != queue, queue == home_, next};
            }};
  }

  const CycleState& cycle_;
  const Need& need_;
  CohortTree& tree_;
  Account home_;
  std::map<Account, Candidates> candidates_;
  std::map<Account, Reservation*> passed_over_;
  SimulatedEviction eviction_;
};

}  // namespace

Victims victims_by_share(const CycleState& cycle, const Need& need) { return ShareSearch(cycle, need).run(); }

}  // namespace oncue
