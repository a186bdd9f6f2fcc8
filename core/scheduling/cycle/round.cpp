#include "core/scheduling/cycle/round.hpp"

#include <limits>
#include <utility>

#include "core/scheduling/cycle/node_shortages.hpp"
#include "core/scheduling/preemption/headroom.hpp"

namespace oncue {
namespace {

constexpr auto all_turns = std::numeric_limits<std::size_t>::max();

bool offers_heads(const ClusterQueueState& queue) { return !queue.closed && !queue.preemptor; }

using Queues = std::set<const ClusterQueueState*>;

/// Whether a head that is not viable can change which of the other heads goes first, by standing for its
/// cohort.
bool order_depends_on_all(const CohortTree& tree, const CycleContext& context) {
  return context.configuration.fair_sharing && tree.is_nested();
}

/// The queues whose heads will be turned down in every round until another head is viable. That is certain only
/// if the heads that the other queues pass over meanwhile have no say in it.
Queues stuck_queues(const CohortTree& tree, const CycleContext& context, const RoundOutlook& outlook) {
  Queues stuck(outlook.turned_down.begin(), outlook.turned_down.end());
  const auto has_a_say = [&](const ClusterQueueState* queue) {
    return offers_heads(*queue) && queue->head() && queue->keeps_room_when_blocked() &&
           !stuck.contains(queue) && (!queue->strict() || order_depends_on_all(tree, context));
  };
  return stuck.empty() || std::ranges::any_of(tree.queues(), has_a_say) ? Queues{} : stuck;
}

void skip_rounds(const CohortTree& tree, const Queues& stuck, std::size_t rounds) {
  for (auto* queue : tree.queues()) {
    if (offers_heads(*queue) && !queue->strict() && !stuck.contains(queue)) queue->pending_queue.skip(rounds);
  }
}

class RoundSearch {
 public:
  RoundSearch(CohortTree& tree, const CycleContext& context, NodeShortages* shortages)
      : tree_(tree), context_(context), shortages_(shortages), headroom_(tree, context.configuration) {}

  /// How many rounds come before the first that needs to be played. Empty if none does.
  std::optional<std::size_t> idle_rounds(const Queues& stuck) {
    for (auto* queue : tree_.queues()) {
      if (!offers_heads(*queue) || stuck.contains(queue)) continue;
      if (!queue->strict()) {
        add_next(*queue, nullptr);
      } else if (const auto* head = queue->head()) {
        // A StrictFIFO queue passes over such a head.
        if (!queue->pending_queue.assessment(*head).may_block()) return 0;
        if (is_within_reach(*queue, *head)) add({0, queue, head});
      }
      if (finds_viable_by(0)) return 0;
    }
    return finds_viable_by(all_turns);
  }

  std::vector<HeadEntry> heads() && {
    std::vector<HeadEntry> entries;
    entries.reserve(tree_.queues().size());
    for (auto* queue : tree_.queues()) {
      const auto* head = offers_heads(*queue) ? queue->head() : nullptr;
      if (!head) continue;
      if (head == viable_.pending) {
        entries.push_back(std::exchange(viable_, {}));
      } else {
        entries.push_back({queue, head, matters(*queue, *head) ? nominate(*queue, *head) : Nomination{}});
      }
    }
    return entries;
  }

 private:
  /// A class that its request does not rule out, and the round in which it is the head.
  struct Contender {
    std::size_t round = 0;
    ClusterQueueState* queue = nullptr;
    const PendingWorkload* pending = nullptr;

    bool operator>(const Contender& other) const {
      return std::tie(round, queue->account) > std::tie(other.round, other.queue->account);
    }
  };

  void add(Contender contender) {
    contenders_.push_back(contender);
    std::ranges::push_heap(contenders_, std::greater<>{});
  }

  void add_next(ClusterQueueState& queue, const PendingWorkload* after) {
    const auto reach = [&](const Rank& place) { return reach_at(queue, place); };
    if (const auto turn = queue.pending_queue.order().first_within(queue.layout, reach, after))
      add({turn->number, &queue, turn->pending});
  }

  /// Nominates the contenders up to `last_round`, earliest first. Returns the round of the first viable one.
  std::optional<std::size_t> finds_viable_by(std::size_t last_round) {
    while (!contenders_.empty() && contenders_.front().round <= last_round) {
      std::ranges::pop_heap(contenders_, std::greater<>{});
      const auto [round, queue, pending] = contenders_.back();
      contenders_.pop_back();
      if (auto nomination = nominate(*queue, *pending); nomination.is_viable()) {
        viable_ = {queue, pending, std::move(nomination)};
        return round;
      }
      if (!queue->strict()) add_next(*queue, pending);
    }
    return std::nullopt;
  }

  bool is_within_reach(const ClusterQueueState& queue, const PendingWorkload& pending) {
    const auto& assessment = queue.pending_queue.assessment(pending);
    return assessment.prospect == Prospect::Resolvable &&
           queue.layout.covers(reach_at(queue, queue.pending_queue.order().place_of(pending)),
                               assessment.least);
  }

  Reach reach_at(const ClusterQueueState& queue, const Rank& place) {
    Reach reach{headroom_.reach_at(queue, place)};
    if (!tree_.promises.empty()) limit_by_promises(reach, queue, place, context_.now);
    return reach;
  }

  /// A head that cannot be viable may still keep room from later heads, or stand for its cohort in their order.
  bool matters(const ClusterQueueState& queue, const PendingWorkload& pending) {
    return queue.keeps_room_when_blocked() || order_depends_on_all(tree_, context_) ||
           is_within_reach(queue, pending);
  }

  Nomination nominate(ClusterQueueState& queue, const PendingWorkload& pending) {
    auto cycle = context_.state_for(queue, pending);
    cycle.headroom = &headroom_;
    cycle.node_shortages = shortages_;
    auto nomination = context_.nominate(cycle);
    nomination.room_is_coming = nomination.room_is_coming && queue.preempts() && has_unclaimed_evictions();
    return nomination;
  }

  bool has_unclaimed_evictions() {
    if (!has_unclaimed_evictions_) has_unclaimed_evictions_ = !tree_.unclaimed_evictions().empty();
    return *has_unclaimed_evictions_;
  }

  CohortTree& tree_;
  const CycleContext& context_;
  NodeShortages* shortages_;
  Headroom headroom_;
  /// A heap, with at most one for each queue.
  std::vector<Contender> contenders_;
  HeadEntry viable_;
  std::optional<bool> has_unclaimed_evictions_;
};

}  // namespace

std::vector<HeadEntry> next_round(CohortTree& tree, const CycleContext& context, const RoundOutlook& outlook) {
  const bool for_nodes = std::exchange(tree.requeued_for_nodes, false);
  if (!outlook.is_steady) return RoundSearch(tree, context, nullptr).heads();
  if (tree.node_shortages && !tree.node_shortages->may_be_over(tree)) {
    skip_rounds(tree, {}, all_turns);
    return {};
  }
  tree.node_shortages.reset();
  // Only now are all the classes tried that room on nodes could help.
  const auto shortages = for_nodes ? std::make_shared<NodeShortages>(context.node_cache.ledger) : nullptr;
  RoundSearch search(tree, context, shortages.get());
  const auto stuck = stuck_queues(tree, context, outlook);
  const auto rounds = search.idle_rounds(stuck);
  skip_rounds(tree, stuck, rounds.value_or(all_turns));
  if (rounds) return std::move(search).heads();
  if (shortages && shortages->is_complete()) tree.node_shortages = shortages;
  return {};
}

}  // namespace oncue
