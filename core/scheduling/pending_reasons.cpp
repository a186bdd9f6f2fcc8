#include "core/scheduling/pending_reasons.hpp"

#include <utility>

#include "core/common/invariant.hpp"

namespace oncue {
namespace {

/// Null if the workload waits only because `head` comes first.
Ref<PendingReason> own_reason(const ClusterQueueState& queue, const PendingWorkload& pending,
                              const PendingWorkload* head) {
  if (queue.closed) return queue.closed;
  if (&pending == queue.preemptor) return share(PendingReason{reason::AwaitingVictims{}});
  const auto& diagnosis = queue.pending_queue.diagnosis(pending);
  const bool was_tried = !queue.strict() || &pending == head || queue.pending_queue.is_inadmissible(pending);
  return diagnosis && was_tried ? diagnosis->reason : nullptr;
}

}  // namespace

void PendingReasons::report(ClusterQueueState& queue, const PendingWorkload* head,
                            std::vector<Decision>& decisions) {
  Ref<PendingReason> behind;
  for (const auto* pending : queue.pending_queue.take_unexplained(head)) {
    auto why = own_reason(queue, *pending, head);
    if (!why) {
      ensure(head && head != pending, "a cycle leaves a reason with each head that it does not admit");
      if (!behind) behind = share(PendingReason{reason::Behind{head->ticket.key, queue.name}});
      why = behind;
    }
    report(cache_.at(pending->ticket.key), std::move(why), decisions);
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
      if (entry->reported.requirements == requirements) continue;
      entry->reported.requirements = requirements;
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
  if (entry.reported.shows(why) && entry.reported.requirements == requirements) return;
  entry.reported = {why, requirements};
  decisions.emplace_back(Unfit{identity.ticket, std::move(why), std::move(requirements)});
}

}  // namespace oncue
