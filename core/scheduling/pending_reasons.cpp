#include "core/scheduling/pending_reasons.hpp"

#include <utility>

#include "core/common/invariant.hpp"

namespace oncue {
namespace {

/// Null if the workload waits only because another comes first.
Ref<PendingReason> own_reason(const ClusterQueueState& queue, const PendingWorkload& pending) {
  if (queue.closed) return queue.closed;
  if (&pending == queue.preemptor) return share(PendingReason{reason::AwaitingVictims{}});
  if (auto rejection = queue.pending_queue.rejection(pending)) return rejection;
  const auto& assessment = queue.pending_queue.assessment(pending);
  ensure(assessment.reason != nullptr, "a cycle assesses every pending workload of an active queue");
  const auto* room = std::get_if<reason::AwaitingRoom>(assessment.reason.get());
  if (const auto* promise = room ? queue.tree->promise_to(pending.ticket.key) : nullptr) {
    auto shown = promise->shown;
    shown.room = *room;
    shown.room.or_promised = false;
    return share(PendingReason{std::move(shown)});
  }
  const bool is_behind = queue.strict() && assessment.may_block() && &pending != queue.head();
  return is_behind ? nullptr : assessment.reason;
}

/// For a workload that is not admitted now. Empty unless it would be, but for a promise or for maintenance.
std::optional<PendingReason> reason_of_time(const CycleState& cycle, const CycleContext& context) {
  if (!nominate(cycle).is_viable()) return std::nullopt;
  const auto closed = nodes_closed_to(cycle);
  const auto nomination = nominate(cycle);
  if (!nomination.is_viable()) return reason::AwaitingMaintenance{};
  const auto* promise = first_delayed(cycle, context.promises_for(cycle.queue), nomination);
  if (!promise) return std::nullopt;
  return reason::WouldDelay{promise->head.ticket.key, promise->room_at};
}

}  // namespace

PendingReason live_reason(ClusterQueueState& queue, const PendingWorkload& pending,
                          const CycleContext& context) {
  const auto stored = own_reason(queue, pending);
  const auto* head = queue.head();
  if (!stored) return reason::Behind{queue.name, head->ticket.key};
  if (!std::holds_alternative<reason::AwaitingRoom>(*stored)) return *stored;
  const auto cycle = context.state_for(queue, pending);
  auto nomination = context.nominate(cycle);
  if (auto why = nomination.is_viable() ? std::nullopt : reason_of_time(cycle, context)) return std::move(*why);
  if (!nomination.problems.empty()) return reason::NoFlavorFits{std::move(nomination.problems)};
  if (head && head != &pending) return reason::Behind{queue.name, head->ticket.key};
  return reason::OtherQueueFirst{};
}

void PendingReasons::report(ClusterQueueState& queue, std::vector<Decision>& decisions) {
  Ref<PendingReason> behind;
  for (const auto* pending : queue.pending_queue.take_unexplained(queue.head(), queue.preemptor != nullptr)) {
    auto why = own_reason(queue, *pending);
    if (!why && !behind) behind = share(PendingReason{reason::Behind{queue.name}});
    report(cache_.at(pending->ticket.key), why ? std::move(why) : behind, decisions);
  }
}

void PendingReasons::recheck_all() {
  for (auto& key : cache_.keys()) recheck(std::move(key));
}

void PendingReasons::report_rechecked(std::vector<Decision>& decisions) {
  for (const auto& key : std::exchange(unchecked_, {})) {
    auto* entry = cache_.find(key);
    if (!entry) continue;
    if (const auto* reserving = entry->reserving()) {
      auto requirements = catalog_.requirements_while_reserving(reserving->local_queue, reserving->admission);
      if (const auto budget = limits_.stopped_by(key);
          !budget.empty() && requirements.stop != StopPolicy::HoldAndDrain)
        requirements = {std::move(requirements.checks), StopPolicy::HoldAndDrain, "BudgetExhausted",
                        "Budget " + budget + " is spent"};
      requirements.is_within_budget = reserving->over_budget && limits_.has_room_for(key);
      if (entry->reported.shows(requirements)) continue;
      entry->reported.requirements = shared(requirements);
      decisions.emplace_back(Restate{reserving->ticket, std::move(requirements)});
    } else if (!entry->queue) {
      auto closed = catalog_.closed(entry->identity().local_queue);
      ensure(closed.has_value(),
             "a workload is in no ClusterQueue only while its LocalQueue is missing or stopped");
      report(*entry, share(std::move(*closed)), decisions);
    }
  }
}

void PendingReasons::report(WorkloadCache::Entry& entry, Ref<PendingReason> why,
                            std::vector<Decision>& decisions) const {
  const auto& identity = entry.identity();
  auto requirements = catalog_.requirements_while_pending(identity.local_queue);
  if (entry.reported.shows(why) && entry.reported.shows(requirements)) return;
  entry.reported = {why, shared(requirements)};
  decisions.emplace_back(Unfit{identity.ticket, std::move(why), std::move(requirements)});
}

}  // namespace oncue
