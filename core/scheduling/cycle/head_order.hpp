#pragma once

#include "core/scheduling/assignment/nomination.hpp"

namespace oncue {

/// The head of one queue, and what it asks for in this round.
struct HeadEntry {
  ClusterQueueState* queue = nullptr;
  const PendingWorkload* pending = nullptr;
  Nomination nomination;
};

/// How a branch of the tree would stand if a bid from within it were granted: whether it would borrow what the
/// bid claims, its share, and the bid's rank. Under fair sharing the least goes first.
std::tuple<bool, Share, Rank> share_after(Ledger& ledger, Account branch, const HeadEntry& entry);

/// Hands out the bids of one round in turn. Without fair sharing, less borrowing goes first. With it, the
/// branch whose share would be lowest does, which depends on the turns before. Rank breaks ties.
class HeadOrder {
 public:
  HeadOrder(CohortTree& tree, std::vector<HeadEntry>& entries, bool fair_sharing);

  /// Null when every bid has had its turn.
  HeadEntry* next();

 private:
  HeadEntry* winner_below(Account account);

  CohortTree& tree_;
  bool fair_sharing_;
  /// The last goes first.
  std::vector<HeadEntry*> sorted_;
  std::map<Account, HeadEntry*> by_account_;
};

}  // namespace oncue
