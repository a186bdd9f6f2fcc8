#include "core/scheduling/cycle/head_order.hpp"

#include <algorithm>

#include "core/common/lookup.hpp"

namespace oncue {

std::tuple<bool, Share, Rank> share_after(Ledger& ledger, Account branch, const HeadEntry& entry) {
  const auto& claims = entry.nomination.need.claims;
  ledger.charge(entry.queue->account, claims);
  const bool borrows =
      std::ranges::any_of(claims, [&](const auto& claim) { return ledger.borrows(branch, claim.first); });
  const auto share = ledger.share(branch);
  ledger.credit(entry.queue->account, claims);
  return {borrows, share, entry.pending->rank};
}

HeadOrder::HeadOrder(CohortTree& tree, std::vector<HeadEntry>& entries, bool fair_sharing)
    : tree_(tree), fair_sharing_(fair_sharing) {
  for (auto& entry : entries) {
    if (fair_sharing) {
      by_account_[entry.queue->account] = &entry;
    } else {
      sorted_.push_back(&entry);
    }
  }
  std::ranges::sort(sorted_, [](const HeadEntry* left, const HeadEntry* right) {
    return std::tie(right->nomination.borrowing, right->pending->rank) <
           std::tie(left->nomination.borrowing, left->pending->rank);
  });
}

HeadEntry* HeadOrder::next() {
  if (fair_sharing_) {
    auto* entry = by_account_.size() == 1 ? by_account_.begin()->second : winner_below(0);
    if (entry) by_account_.erase(entry->queue->account);
    return entry;
  }
  if (sorted_.empty()) return nullptr;
  auto* entry = sorted_.back();
  sorted_.pop_back();
  return entry;
}

HeadEntry* HeadOrder::winner_below(Account account) {
  if (tree_.queue_at(account)) return value_of(by_account_, account);
  HeadEntry* winner = nullptr;
  std::tuple<bool, Share, Rank> lowest;
  for (const auto child : tree_.children(account)) {
    auto* entry = winner_below(child);
    if (!entry) continue;
    const auto state = share_after(tree_.planned, child, *entry);
    if (winner && !(state < lowest)) continue;
    winner = entry;
    lowest = state;
  }
  return winner;
}

}  // namespace oncue
