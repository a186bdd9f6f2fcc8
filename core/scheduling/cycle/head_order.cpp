#include "core/scheduling/cycle/head_order.hpp"

#include <algorithm>
#include <utility>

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

HeadOrder::HeadOrder(CohortTree& tree, std::vector<HeadEntry>& entries, bool fair_sharing) {
  if (fair_sharing && entries.size() > 1) {
    by_account_.resize(tree.plan().members.size());
    for (auto& entry : entries) by_account_[entry.queue->account] = &entry;
    by_share_.emplace(tree, [this, &tree](Account branch, Account queue) {
      const auto* entry = by_account_[queue];
      return entry ? std::optional(share_after(tree.planned, branch, *entry)) : std::nullopt;
    });
    return;
  }
  for (auto& entry : entries) sorted_.push_back(&entry);
  std::ranges::sort(sorted_, [](const HeadEntry* left, const HeadEntry* right) {
    return std::tie(right->nomination.borrowing, right->pending->rank) <
           std::tie(left->nomination.borrowing, left->pending->rank);
  });
}

HeadEntry* HeadOrder::next() {
  if (!by_share_) {
    if (sorted_.empty()) return nullptr;
    auto* entry = sorted_.back();
    sorted_.pop_back();
    return entry;
  }
  if (last_) {
    by_share_->update(last_->account);
    for (const auto& each : last_->vacated) by_share_->update(each.account);
  }
  const auto winner = by_share_->winner();
  if (!winner) return nullptr;
  last_ = by_account_[*winner]->queue;
  return std::exchange(by_account_[*winner], nullptr);
}

}  // namespace oncue
