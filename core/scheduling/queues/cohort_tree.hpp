#pragma once

#include "core/scheduling/queues/cluster_queue_state.hpp"
#include "core/scheduling/queues/preemption_history.hpp"
#include "core/scheduling/queues/tree_plan.hpp"

namespace oncue {

/// A root cohort with all the cohorts and ClusterQueues below it, and two ledgers of their quota.
///
/// `actual` counts what is reserved now. `planned` counts what will be once the evictions under way are over.
/// Victims are chosen on `planned`, so that two preemptors never count on the same quota and nothing is evicted
/// for quota that is about to be free. A reservation must fit both.
class CohortTree {
 public:
  /// Attaches the ClusterQueues of `plan` to this tree, and charges their reservations.
  CohortTree(TreePlan plan, std::map<std::string, ClusterQueueState>& queues);
  CohortTree(const CohortTree&) = delete;
  CohortTree& operator=(const CohortTree&) = delete;

  Ledger planned;
  Ledger actual;
  PreemptionHistory preemption_history;

  const TreePlan& plan() const { return plan_; }
  const std::vector<ClusterQueueState*>& queues() const { return queues_; }
  /// Null for a cohort.
  ClusterQueueState* queue_at(Account account) const { return queue_at_[account]; }
  const std::vector<Account>& children(Account account) const { return children_[account]; }
  bool is_within(Account account, Account ancestor) const;
  /// Of the children of two queues' nearest common cohort, the one that is or contains `account`.
  Account branch(Account account, Account other) const;
  /// Such as "/company/team/queue".
  std::string path(Account account) const;

  /// Empty if no ClusterQueue or cohort in the tree names the flavor, or none names the resource.
  std::optional<Slot> slot(const std::string& flavor, const std::string& resource) const;
  Claims claims(const Admission& admission) const;

  void charge(const Reservation& reservation);
  void credit(const Reservation& reservation);

 private:
  AccountSpec account_spec(const TreePlan::Member& member);

  TreePlan plan_;
  std::vector<ClusterQueueState*> queues_;
  std::vector<ClusterQueueState*> queue_at_;
  std::vector<std::vector<Account>> children_;
  std::map<std::string, std::uint32_t> resource_numbers_;
  std::map<std::string, std::uint32_t> flavor_numbers_;
};

}  // namespace oncue
