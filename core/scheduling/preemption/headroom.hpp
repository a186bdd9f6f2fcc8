#pragma once

#include "core/model/configuration.hpp"
#include "core/scheduling/queues/cohort_tree.hpp"

namespace oncue {

/// An upper bound on the quota that a workload could get, with all the preemption that its ClusterQueue's
/// policies allow. It is worked out from totals, so a workload that asks for more is ruled out without a search
/// for victims. A change that lets `find_victims` evict more must raise this bound too.
///
/// It is valid only for as long as the tree's `planned` ledger stays as it is.
class Headroom {
 public:
  Headroom(const CohortTree& tree, const Configuration& configuration)
      : tree_(tree), fair_sharing_(configuration.fair_sharing.has_value()) {}

  /// For each slot of the queue's `layout`.
  Amounts reach(const ClusterQueueState& queue, const Rank& rank);
  /// For the workload in this place of the queue's line, and for all behind it.
  Amounts reach_at(const ClusterQueueState& queue, const Rank& place);
  bool covers(const ClusterQueueState& queue, const Rank& rank, const Claims& claims);

 private:
  /// The quota of the workloads that the policies allow evicting.
  struct Evictable {
    Claims own;
    Claims by_reclaiming;
    /// What `borrowWithinCohort` allows.
    Claims while_borrowing;
  };

  /// The two highest shares among a cohort's children.
  struct Highest {
    Account child = 0;
    double first = 0;
    double second = 0;
  };

  Evictable evictable(const ClusterQueueState& queue, const Rank& rank);
  Claims held_by_borrowers(const ClusterQueueState& except, PreemptionPolicy policy, std::int32_t priority);
  double most(Account account, Slot slot, const Evictable& evictable);
  double entitlement(Account account, Slot slot, Quantity own);
  double highest_share_beside(Account account);

  const CohortTree& tree_;
  bool fair_sharing_;
  // Each is filled in on first use.
  std::optional<std::vector<Account>> borrowers_;
  /// Their workloads below a priority, or all of them.
  std::map<std::optional<std::int32_t>, Claims> held_by_borrowers_;
  std::map<Account, Highest> highest_;
};

}  // namespace oncue
