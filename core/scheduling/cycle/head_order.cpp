#include "core/scheduling/cycle/head_order.hpp"

#include <algorithm>

#include "core/common/lookup.hpp"

namespace oncue {

std::tuple<bool, Share, Rank> standing_after(Ledger& ledger, Account branch, const Bid& bid) {
  const auto& claims = bid.nomination.need.claims;
  ledger.charge(bid.queue->account, claims);
  const bool borrows =
      std::ranges::any_of(claims, [&](const auto& claim) { return ledger.borrows(branch, claim.first); });
  const auto share = ledger.share(branch);
  ledger.credit(bid.queue->account, claims);
  return {borrows, share, bid.applicant->rank};
}

TurnOrder::TurnOrder(Tree& tree, std::vector<Bid>& bids, bool fair_sharing)
    : tree_(tree), fair_sharing_(fair_sharing) {
  for (auto& bid : bids) {
    if (fair_sharing) {
      by_account_[bid.queue->account] = &bid;
    } else {
      sorted_.push_back(&bid);
    }
  }
  std::ranges::sort(sorted_, [](const Bid* left, const Bid* right) {
    return std::tie(right->nomination.borrowing, right->applicant->rank) <
           std::tie(left->nomination.borrowing, left->applicant->rank);
  });
}

Bid* TurnOrder::next() {
  if (fair_sharing_) {
    auto* bid = by_account_.size() == 1 ? by_account_.begin()->second : winner_below(0);
    if (bid) by_account_.erase(bid->queue->account);
    return bid;
  }
  if (sorted_.empty()) return nullptr;
  auto* bid = sorted_.back();
  sorted_.pop_back();
  return bid;
}

Bid* TurnOrder::winner_below(Account account) {
  if (tree_.queue_at(account)) return value_of(by_account_, account);
  Bid* winner = nullptr;
  std::tuple<bool, Share, Rank> lowest;
  for (const auto child : tree_.children(account)) {
    auto* bid = winner_below(child);
    if (!bid) continue;
    const auto standing = standing_after(tree_.planned, child, *bid);
    if (winner && !(standing < lowest)) continue;
    winner = bid;
    lowest = standing;
  }
  return winner;
}

}  // namespace oncue
