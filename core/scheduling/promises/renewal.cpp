#include "core/scheduling/promises/renewal.hpp"

#include "core/scheduling/promises/planner.hpp"

namespace oncue {
namespace {

bool keeps_the_same_nodes(const Promise& one, const Promise& other) {
  return one.head.ticket == other.head.ticket && one.room_at == other.room_at &&
         one.admission == other.admission;
}

bool keeps_the_same(const Promise& one, const Promise& other) {
  return keeps_the_same_nodes(one, other) && one.kind == other.kind && one.spare == other.spare &&
         one.own_spare == other.own_spare && one.binds_owners == other.binds_owners;
}

/// Notes a promise, or with null its end, in the pending workload, and has its reason reported anew.
void show(const Key& workload, const Promise* promise, WorkloadCache& cache) {
  auto* entry = cache.find(workload);
  auto* pending = entry && entry->queue ? std::get_if<PendingWorkload>(&entry->state) : nullptr;
  if (!pending) return;
  pending->promised_start = promise ? std::optional(promise->shown.start) : std::nullopt;
  entry->queue->pending_queue.mark_unexplained(*pending);
}

bool is_broken(const Promise& promise) {
  return promise.is_firm() && promise.shown.start > promise.head.promised_start.value_or(never);
}

/// A claimant that can move up may do so into the flavor or the nodes that a later one was promised. That one
/// then goes first.
std::vector<Promise> plan_to_keep_promises(CohortTree& tree, const CycleContext& context) {
  auto claimants = claimants_in(tree, context);
  auto best = plan_promises(tree, claimants, context);
  while (true) {
    const auto broken = std::ranges::find_if(best, is_broken);
    const auto wronged = std::ranges::find_if(claimants, [&](const Claimant& each) {
      return broken != best.end() && each.pending->ticket == broken->head.ticket;
    });
    if (wronged == claimants.end() || wronged == claimants.begin()) return best;
    std::rotate(claimants.begin(), wronged, wronged + 1);
    auto other = plan_promises(tree, claimants, context);
    if (std::ranges::count_if(other, is_broken) >= std::ranges::count_if(best, is_broken)) return best;
    best = std::move(other);
  }
}

}  // namespace

Renewal renew_promises(CohortTree& tree, const CycleContext& context) {
  if (!tree.makes_promises()) return {};
  const auto before = std::exchange(tree.promises, plan_to_keep_promises(tree, context));
  Renewal renewal{!std::ranges::equal(before, tree.promises, keeps_the_same)};
  for (const auto& old : before) {
    const auto* kept = tree.promise_to(old.head.ticket.key);
    if (!kept) show(old.head.ticket.key, nullptr, context.cache);
    if (!old.room.empty() && !(kept && keeps_the_same_nodes(old, *kept))) renewal.moved_nodes = true;
  }
  for (const auto& promise : tree.promises) {
    const auto is_shown = [&](const Promise& old) {
      return old.head.ticket == promise.head.ticket && old.shown == promise.shown;
    };
    if (std::ranges::none_of(before, is_shown)) show(promise.head.ticket.key, &promise, context.cache);
  }
  if (renewal.changed) Requeuer::on(PromisesChanged{&tree});
  return renewal;
}

}  // namespace oncue
