#pragma once

#include "core/scheduling/assignment/nomination.hpp"
#include "core/scheduling/queues/tournament.hpp"

namespace oncue {

/// The head of one ClusterQueue, and its nomination in this round.
struct HeadEntry {
  ClusterQueueState* queue = nullptr;
  const PendingWorkload* pending = nullptr;
  Nomination nomination;
};

/// The fair sharing sort key of `branch`, a cohort or ClusterQueue, if `entry` were admitted within it: whether
/// the branch would borrow any of the entry's resources, its share, and the workload's rank. The least goes
/// first.
std::tuple<bool, Share, Rank> share_after(Ledger& ledger, Account branch, const HeadEntry& entry);

/// Orders the heads of one round. Without fair sharing, the head that borrows least goes first. With it, the
/// head whose branch would have the lowest share does, which depends on the admissions before it. Rank breaks
/// ties.
class HeadOrder {
 public:
  HeadOrder(CohortTree& tree, std::vector<HeadEntry>& entries, bool fair_sharing);
  HeadOrder(const HeadOrder&) = delete;
  HeadOrder& operator=(const HeadOrder&) = delete;

  /// Null when every head has been returned. Between two calls, quota may change only for the head that was
  /// returned and for its victims.
  HeadEntry* next();

 private:
  /// In reverse order, so that `next` pops from the back.
  std::vector<HeadEntry*> sorted_;
  // Under fair sharing.
  std::vector<HeadEntry*> by_account_;
  std::optional<Tournament<std::tuple<bool, Share, Rank>>> by_share_;
  const ClusterQueueState* last_ = nullptr;
};

}  // namespace oncue
