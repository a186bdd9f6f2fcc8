#pragma once

#include "core/scheduling/queues/cohort_tree.hpp"

namespace oncue {

/// Picks a ClusterQueue as fair sharing does: each cohort puts forward the pick of its child with the least
/// score. After a change in one queue, only the comparisons above that queue are made again.
template <class Score>
class Tournament {
 public:
  /// The score of `branch` when it puts `queue` forward, or none if it stays out. `branch` may be the queue
  /// itself. The score must depend only on what lies within the branch, and no two may be equal.
  using ScoreOf = std::function<std::optional<Score>(Account branch, Account queue)>;

  Tournament(const CohortTree& tree, ScoreOf score_of)
      : tree_(tree), score_of_(std::move(score_of)), picks_(tree.plan().members.size()), heaps_(picks_.size()) {
    for (auto account = picks_.size(); account-- > 0;) {
      const auto& children = tree_.children(account);
      auto& heap = heaps_[account];
      heap.resize(children.size());
      heap.insert(heap.end(), children.begin(), children.end());
      for (auto at = children.size(); at-- > 1;) compare(heap, at);
      pick(account);
    }
  }

  std::optional<Account> winner() const { return picks_[0] ? std::optional(picks_[0]->queue) : std::nullopt; }

  /// Call it when a score may have changed because of this queue.
  void update(Account queue) {
    pick(queue);
    for (auto account = queue; account != 0;) {
      const auto parent = *tree_.planned.parent(account);
      auto& heap = heaps_[parent];
      for (auto at = (heap.size() / 2 + tree_.position(account)) / 2; at > 0; at /= 2) compare(heap, at);
      pick(account = parent);
    }
  }

 private:
  struct Pick {
    Account queue;
    Score score;
  };

  void compare(std::vector<Account>& heap, std::size_t at) const {
    const auto& left = picks_[heap[2 * at]];
    const auto& right = picks_[heap[2 * at + 1]];
    heap[at] = heap[right && (!left || right->score < left->score) ? 2 * at + 1 : 2 * at];
  }

  void pick(Account account) {
    const auto& heap = heaps_[account];
    picks_[account].reset();
    if (heap.empty() ? !tree_.queue_at(account) : !picks_[heap[1]]) return;
    const auto queue = heap.empty() ? account : picks_[heap[1]]->queue;
    if (auto score = score_of_(account, queue)) picks_[account] = {queue, std::move(*score)};
  }

  const CohortTree& tree_;
  ScoreOf score_of_;
  std::vector<std::optional<Pick>> picks_;
  /// For each cohort, a binary heap of its children. The second half lists them all, each other element is the
  /// better of the two below it, and so element 1 is the best.
  std::vector<std::vector<Account>> heaps_;
};

}  // namespace oncue
