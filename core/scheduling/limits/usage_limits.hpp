#pragma once

#include "core/quota/catalog.hpp"
#include "core/scheduling/limits/budget_account.hpp"
#include "core/scheduling/queues/restriction.hpp"

namespace oncue {

/// The Budgets and each ClusterQueue's `oncue/max-per-user`: what is held against them, and what they allow a
/// pending workload. It keeps nothing while there are none.
class UsageLimits {
 public:
  explicit UsageLimits(const Catalog& catalog) : catalog_(catalog) {}

  bool are_active() const { return has_budgets() || !caps_.empty(); }
  bool has_budgets() const { return !accounts_.empty(); }
  bool depend_on_user(const std::string& queue) const { return names_users_ || caps_.contains(queue); }

  /// From now on, a Budget's status counts only if it is at least as new as `now`. Call it whenever work may
  /// have ended that this scheduler was not told of. Without it any status is trusted, as in a simulation.
  void distrust_before(Time now);
  /// Some Budget has no status that it could go by.
  bool awaits_counts() const { return !unknown_.empty(); }
  Time counts_needed_from() const { return past_.complete_from; }

  /// After an edit of a Budget, ClusterQueue or Cohort. Returns true if every holding must be passed to
  /// `follow`.
  bool follow_edits(Time now);
  void follow_status(const std::string& budget) { unsettled_.insert(budget); }
  /// `reserving` is null if the workload holds no quota.
  void follow(const Key& workload, const ReservingWorkload* reserving, Time now);

  struct Changed {
    /// The ClusterQueues whose restrictions may be others now.
    std::set<std::string> queues;
    /// The workloads for which `stopped_by` or `has_room_for` may have another answer.
    std::vector<Key> workloads;
  };
  /// Call it after `follow`, and when `next_timer` is due.
  Changed settle(Time now);
  std::optional<Time> next_timer() const;

  /// Null if nothing restricts it.
  Ref<Restriction> restriction_of(const ClusterQueue& queue, const PendingWorkload& pending, Time now);
  /// The Budget that wants the workload stopped. Empty if none does.
  std::string stopped_by(const Key& workload) const;
  /// For a workload that was admitted over its budget: whether that has since been raised, renewed or deleted.
  bool has_room_for(const Key& workload) const { return !over_budget_.contains(workload); }

 private:
  struct Account {
    BudgetAccount balance;
    std::optional<Time> timer;
    std::set<Key> stopping;
  };

  struct UserAccount {
    Resources held;
    Thresholds thresholds;
  };
  using QueueUser = std::pair<std::string, std::string>;

  /// The accounts that may cover work in the ClusterQueue.
  const std::vector<Account*>& accounts_in(const std::string& queue);
  void count(const Holding& holding, int sign, std::optional<Time> ended = {});
  void settle(const std::string& name, Account& account, Time now, Changed& changed);
  void find_room(Time now, Changed& changed);
  std::optional<reason::OverUserLimit> user_refusal(const QueueUser& user, const Resources& amounts);

  const Catalog& catalog_;
  std::map<std::string, Account> accounts_;
  std::map<std::string, std::vector<Account*>> by_queue_;
  std::map<std::string, Resources> caps_;
  std::map<QueueUser, UserAccount> users_;
  std::map<Key, Holding> holdings_;
  PastHoldings past_;
  bool trusts_status_ = true;
  bool names_users_ = false;
  std::set<std::string> unsettled_;
  std::set<std::string> unknown_;
  std::set<QueueUser> unsettled_users_;
  std::set<std::pair<Time, std::string>> timers_;
  std::multimap<Key, std::string> stops_;
  std::set<Key> over_budget_;
  bool may_have_room_ = false;
  Changed changed_;
};

}  // namespace oncue
