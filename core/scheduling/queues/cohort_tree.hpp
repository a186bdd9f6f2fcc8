#pragma once

#include "core/scheduling/queues/cluster_queue_state.hpp"
#include "core/scheduling/queues/preemption_history.hpp"
#include "core/scheduling/queues/tree_plan.hpp"

namespace oncue {

/// A cohort tree: its queues, and two ledgers of their tenants.
///
/// `actual` counts what is reserved now. `planned` counts what will be once the evictions under way are over.
/// Victims are chosen on `planned`, so that two preemptors never count on the same quota and nobody is evicted
/// for room that is already coming. A reservation must fit both.
class CohortTree {
 public:
  /// Takes in the queues of `plan`, and charges their tenants.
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
  /// The child of the nearest common ancestor of two queues that lies on the side of `account`.
  Account branch(Account account, Account other) const;
  /// Such as "/company/team/queue".
  std::string path(Account account) const;

  /// Empty if no account of the tree has quota of that name.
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
