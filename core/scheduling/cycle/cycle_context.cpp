#include "core/scheduling/cycle/cycle_context.hpp"

#include "core/model/blame.hpp"
#include "core/scheduling/assignment/assessment.hpp"

namespace oncue {

Promises CycleContext::promises_for(const ClusterQueueState& queue) const {
  Promises promises;
  for (auto& each : queue.tree->promises) promises.push_back(&each);
  if (queue.has_topology) add_foreign_promises(*queue.tree, promises);
  return promises;
}

void CycleContext::add_foreign_promises(const CohortTree& tree, Promises& promises) const {
  for (auto* other : forest.promising_nodes()) {
    for (auto& each : other->promises) {
      if (other != &tree && !each.room.empty()) promises.push_back(&each);
    }
  }
}

void CycleContext::settle_limits() const {
  auto [queues, workloads] = limits.settle(now);
  for (const auto& name : queues) {
    auto* queue = forest.find(name);
    if (!queue) continue;
    queue->needs_review = true;
    requeuer.on(QueueChanged{queue});
  }
  for (auto& key : workloads) cache.doubt_requirements(std::move(key));
}

bool CycleContext::assess_new(ClusterQueueState& queue) const {
  if (queue.closed) return false;
  const auto restriction_of = [&](const PendingWorkload& pending) {
    return limits.restriction_of(*queue.object, pending, now);
  };
  const bool changed = std::exchange(queue.needs_review, false) && queue.pending_queue.review(restriction_of);
  // Workloads of different sizes mostly wait for the same reason, and then share it.
  constexpr std::size_t most_shared = 32;
  auto& known = queue.recent_reasons;
  queue.pending_queue.assess_new([&](const PendingWorkload& pending) -> Assessment {
    if (!catalog.admits_namespace(*queue.object, pending.ticket.key.namespace_))
      return {Prospect::NotSelected, share(PendingReason{reason::NamespaceNotSelected{}})};
    auto restriction = restriction_of(pending);
    auto cycle = state_for(queue, pending);
    cycle.restriction = restriction.get();
    auto assessment = blaming(Workload::kind, pending.ticket.key, [&] { return assess(cycle); });
    assessment.restriction = std::move(restriction);
    const auto same =
        std::ranges::find_if(known, [&](const auto& each) { return *each == *assessment.reason; });
    if (same != known.end()) {
      assessment.reason = *same;
    } else {
      if (known.size() == most_shared) known.erase(known.begin());
      known.push_back(assessment.reason);
    }
    return assessment;
  });
  return changed;
}

Nomination CycleContext::nominate(const CycleState& cycle, Horizon horizon) const {
  if (cycle.queue.pending_queue.assessment(cycle.pending).prospect != Prospect::Resolvable) return {};
  has_nominated = true;
  auto nomination = blaming(Workload::kind, cycle.pending.ticket.key, [&] {
    const auto promises = promises_for(cycle.queue);
    if (promises.empty() && node_cache.maintenance.empty()) return oncue::nominate(cycle, horizon);
    const auto* own = cycle.tree().promise_to(cycle.pending.ticket.key);
    const bool is_due = own && own->room_at <= now && own->kind != Promise::Kind::Preemption;
    auto best = nominate_in_time(cycle, promises, horizon, {.evicts_overtakers = is_due});
    if (best.is_viable() || best.room_is_coming || !is_due || !own->is_assured()) return best;
    // A search that may borrow can settle on a flavor that is of no use, and miss the promised one.
    auto promised = nominate_in_time(cycle, promises, horizon, {true, true});
    return std::move(promised.is_viable() ? promised : best);
  });
  if (cycle.retry_at) requeuer.on(RetryAt{&cycle.queue, *cycle.retry_at});
  if (includes_held_quota(nomination.victims)) {
    nomination.mode = Nomination::Mode::Unfit;
    nomination.victims.clear();
  }
  return nomination;
}

}  // namespace oncue
