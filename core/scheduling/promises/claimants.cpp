#include "core/scheduling/promises/claimants.hpp"

#include "core/scheduling/preemption/headroom.hpp"

namespace oncue {
namespace {

using Kind = Promise::Kind;

/// Bounds the searches for victims that one queue's claim may cost.
constexpr int most_preemptors_tried = 4;

const PendingWorkload* first_waiting_for_room(const ClusterQueueState& queue, const PendingWorkload* after) {
  const auto& line = queue.pending_queue;
  const auto* first = line.order().first_resolvable(after);
  while (first && (first == queue.preemptor ||
                   !std::holds_alternative<reason::AwaitingRoom>(*line.assessment(*first).reason)))
    first = line.order().first_resolvable(first);
  return first;
}

/// Under admission fair sharing the order changes with usage, so the head would lose its promise before it is
/// due.
const PendingWorkload* head_of(const ClusterQueueState& queue, const CycleContext& context) {
  const auto* first = first_waiting_for_room(queue, nullptr);
  if (!first || !queue.pending_queue.order().rules().usage_of) return first;
  for (const auto& promise : queue.tree->promises) {
    const auto* entry = promise.queue == &queue ? context.cache.find(promise.head.ticket.key) : nullptr;
    const auto* holder =
        entry && entry->queue == &queue ? std::get_if<PendingWorkload>(&entry->state) : nullptr;
    if (holder && holder != queue.preemptor && promise.kind != Kind::Preemption &&
        holder->rank.priority >= first->rank.priority &&
        std::holds_alternative<reason::AwaitingRoom>(*queue.pending_queue.assessment(*holder).reason))
      return holder;
  }
  return first;
}

std::optional<Claimant> as_head(ClusterQueueState& queue, const PendingWorkload* head,
                                const CycleContext& context) {
  if (!head) return std::nullopt;
  const auto wait = queue.time_policy.promise_after;
  if (const auto due = head->rank.timestamp + wait; wait > Duration{} && due > context.now) {
    context.requeuer.on(RetryAt{&queue, due});
    return std::nullopt;
  }
  Amounts nominal;
  for (const auto slot : queue.layout.slots)
    nominal.push_back(queue.tree->planned.quota(queue.account, slot).approximate());
  const bool is_owner = queue.layout.covers(nominal, queue.pending_queue.assessment(*head).least);
  return {{&queue, head, is_owner ? Kind::Assured : Kind::Estimated}};
}

bool waits_for_protection(ClusterQueueState& queue, const PendingWorkload& pending, const CycleContext& context,
                          Headroom& headroom) {
  auto cycle = context.state_for(queue, pending);
  cycle.headroom = &headroom;
  if (nominate(cycle).is_viable() || !cycle.retry_at) return false;
  cycle.now = never;
  return nominate(cycle).mode == Nomination::Mode::Preempt;
}

const PendingWorkload* first_waiting_for_protection(ClusterQueueState& queue, const PendingWorkload* head,
                                                    const CycleContext& context, Headroom& headroom) {
  const auto reach = [&](const Rank& place) { return Reach{headroom.reach_at(queue, place)}; };
  const PendingWorkload* pending = nullptr;
  for (int tries = 0; tries < most_preemptors_tried && (tries == 0 || !queue.strict()); ++tries) {
    const auto turn =
        queue.pending_queue.order().first_within(queue.layout, reach, pending, TurnOrder::Among::All);
    if (!turn || (queue.strict() && turn->pending != queue.head())) break;
    pending = turn->pending;
    if (pending != head && pending != queue.preemptor &&
        waits_for_protection(queue, *pending, context, headroom))
      return pending;
  }
  return nullptr;
}

/// The shares of the cohorts above the queue, from the top, and its own.
std::vector<Share> shares_down_to(const ClusterQueueState& queue) {
  const auto& ledger = queue.tree->planned;
  std::vector<Share> shares;
  for (auto at = queue.account; ledger.parent(at); at = *ledger.parent(at))
    shares.insert(shares.begin(), ledger.share(at));
  return shares;
}

/// No priority takes an owner's promise away, so that it is kept. Owners go in the order of their promises,
/// which can then only move up. A borrower to which owners yield goes before those that have no firm promise
/// yet.
auto turn_of(const Claimant& claimant, const CycleContext& context) {
  auto [queue, pending, kind] = claimant;
  const auto waited = context.now - pending->rank.timestamp;
  const auto yields = [&](const ClusterQueueState* other) {
    return other->time_policy.yields_to_a_wait_of(waited);
  };
  if (kind == Kind::Estimated && pending->limit.left && pending->promised_start != never &&
      std::ranges::any_of(queue->tree->queues(), yields))
    kind = Kind::Assured;
  const bool borrows = kind == Kind::Estimated;
  const auto* before = queue->tree->promise_to(pending->ticket.key);
  return std::tuple(
      kind, !(before && before->is_firm()), borrows ? -std::int64_t{pending->rank.priority} : 0,
      !pending->promised_start, borrows ? std::nullopt : pending->promised_start,
      borrows && context.configuration.fair_sharing ? shares_down_to(*queue) : std::vector<Share>{},
      pending->rank);
}

std::vector<Claimant> in_turn(std::vector<Claimant> claimants, const CycleContext& context) {
  if (claimants.size() < 2) return claimants;
  std::map<decltype(turn_of(claimants.front(), context)), Claimant> turns;
  for (const auto& each : claimants) turns.emplace(turn_of(each, context), each);
  std::ranges::transform(turns, claimants.begin(), [](const auto& turn) { return turn.second; });
  return claimants;
}

}  // namespace

std::vector<Claimant> claimants_in(CohortTree& tree, const CycleContext& context) {
  std::vector<Claimant> claimants;
  Headroom headroom(tree, context.configuration);
  for (auto* queue : tree.queues()) {
    if (queue->closed) continue;
    const auto head =
        queue->time_policy.backfills ? as_head(*queue, head_of(*queue, context), context) : std::nullopt;
    if (head) claimants.push_back(*head);
    if (!tree.protects() || !queue->preempts()) continue;
    if (const auto* preemptor =
            first_waiting_for_protection(*queue, head ? head->pending : nullptr, context, headroom))
      claimants.push_back({queue, preemptor, Kind::Preemption});
  }
  return in_turn(std::move(claimants), context);
}

std::optional<Claimant> next_claimant(const Claimant& unfit, const CycleContext& context) {
  if (unfit.kind == Kind::Preemption) return std::nullopt;
  return as_head(*unfit.queue, first_waiting_for_room(*unfit.queue, unfit.pending), context);
}

}  // namespace oncue
