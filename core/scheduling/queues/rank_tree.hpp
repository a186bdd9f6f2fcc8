#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "core/quota/workload_state.hpp"

namespace oncue {

/// Items in the order of their ranks, with a summary of the items below each node, such as their least request
/// or their total usage. A search can then pass over a whole range by its summary.
///
/// `Summary` has `void add(const Summary&)`. No two items have the same rank. It is a treap, so that a range
/// can be cut off and joined to another tree without visiting its items.
template <class Value, class Summary>
class RankTree {
 public:
  struct Item {
    Rank rank;
    Value value;
    Summary own;
  };

  bool empty() const { return !root_; }
  std::size_t size() const { return size_of(root_); }

  void insert(Item item) {
    auto node = std::make_unique<Node>(Node{std::move(item)});
    recount(*node);
    root_ = united(std::move(root_), std::move(node));
  }

  /// Empty if there is no item of this rank.
  std::optional<Item> extract(const Rank& rank) { return extract(root_, rank); }

  /// Takes over all the items of `other`.
  void absorb(RankTree& other) { root_ = united(std::move(root_), std::move(other.root_)); }

  /// Takes over the items of `other` that come before `end`.
  void absorb(RankTree& other, const Rank& end) {
    auto [before, rest] = split(std::move(other.root_), end);
    other.root_ = std::move(rest);
    root_ = united(std::move(root_), std::move(before));
  }

  /// The first item after `start`, or of all if that is null, whose summary is `wanted`. If an item's is, so
  /// must be that of every range with the item in it.
  template <class Wanted>
  const Item* first_after(const Rank* start, const Wanted& wanted) const {
    return first_after(root_.get(), start, wanted);
  }
  const Item* first_after(const Rank* start) const {
    return first_after(start, [](const Summary&) { return true; });
  }

  std::size_t count_before(const Rank& end) const {
    std::size_t count = 0;
    for (const auto* node = root_.get(); node;) {
      const bool before = node->item.rank < end;
      if (before) count += size_of(node->left) + 1;
      node = (before ? node->right : node->left).get();
    }
    return count;
  }

  /// Of the items after `start`, or of all if that is null.
  Summary summary_after(const Rank* start) const {
    Summary summary;
    for (const auto* node = root_.get(); node;) {
      const bool after = !start || *start < node->item.rank;
      if (after) summary.add(node->item.own);
      if (after && node->right) summary.add(node->right->total);
      node = (after ? node->left : node->right).get();
    }
    return summary;
  }

  /// Asks `is_early` about ranks as a binary search would, ending at the boundary between early and late.
  template <class IsEarly>
  void bisect(IsEarly is_early) const {
    for (const auto* node = root_.get(); node;)
      node = (is_early(node->item.rank) ? node->right : node->left).get();
  }

 private:
  struct Node;
  using Link = std::unique_ptr<Node>;

  struct Node {
    Item item;
    Summary total;
    std::size_t size = 0;
    Link left;
    Link right;

    /// A node lies above those of less weight. The weights must look random, or the tree would be a list.
    std::uint64_t weight() const {
      constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
      const auto mixed = item.rank.arrival * odd;
      return (mixed ^ (mixed >> 32U)) * odd;
    }
  };

  static std::size_t size_of(const Link& node) { return node ? node->size : 0; }

  static void recount(Node& node) {
    node.size = 1 + size_of(node.left) + size_of(node.right);
    node.total = node.item.own;
    if (node.left) node.total.add(node.left->total);
    if (node.right) node.total.add(node.right->total);
  }

  /// The items before `end`, and the rest.
  static std::pair<Link, Link> split(Link node, const Rank& end) {
    if (!node) return {};
    const bool before = node->item.rank < end;
    auto& side = before ? node->right : node->left;
    auto parts = split(std::move(side), end);
    side = std::move(before ? parts.first : parts.second);
    if (before ? parts.second : parts.first) recount(*node);
    (before ? parts.first : parts.second) = std::move(node);
    return parts;
  }

  static Link united(Link one, Link other) {
    if (!one) return other;
    if (!other) return one;
    if (one->weight() < other->weight()) one.swap(other);
    auto [before, after] = split(std::move(other), one->item.rank);
    one->left = united(std::move(one->left), std::move(before));
    one->right = united(std::move(one->right), std::move(after));
    recount(*one);
    return one;
  }

  static std::optional<Item> extract(Link& node, const Rank& rank) {
    if (!node) return std::nullopt;
    if (node->item.rank == rank) {
      auto item = std::move(node->item);
      node = united(std::move(node->left), std::move(node->right));
      return item;
    }
    auto item = extract(rank < node->item.rank ? node->left : node->right, rank);
    if (item) recount(*node);
    return item;
  }

  template <class Wanted>
  static const Item* first_after(const Node* node, const Rank* start, const Wanted& wanted) {
    if (!node || !wanted(node->total)) return nullptr;
    if (!start || *start < node->item.rank) {
      if (const auto* found = first_after(node->left.get(), start, wanted)) return found;
      if (wanted(node->item.own)) return &node->item;
    }
    return first_after(node->right.get(), start, wanted);
  }

  Link root_;
};

}  // namespace oncue
