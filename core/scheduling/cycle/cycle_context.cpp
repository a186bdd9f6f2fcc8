#include "core/scheduling/cycle/cycle_context.hpp"

#include "core/model/blame.hpp"
#include "core/scheduling/assignment/assessment.hpp"

namespace oncue {

void CycleContext::assess_new(ClusterQueueState& queue) const {
  if (queue.closed) return;
  // Workloads of different sizes mostly wait for the same reason, and then share it.
  constexpr std::size_t most_shared = 32;
  auto& known = queue.recent_reasons;
  queue.pending_queue.assess_new([&](const PendingWorkload& pending) -> Assessment {
    if (!catalog.admits_namespace(*queue.object, pending.ticket.key.namespace_))
      return {Prospect::NotSelected, share(PendingReason{reason::NamespaceNotSelected{}})};
    auto assessment =
        blaming(Workload::kind, pending.ticket.key, [&] { return assess(state_for(queue, pending)); });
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
}

Nomination CycleContext::nominate(const CycleState& cycle, Horizon horizon) const {
  if (cycle.queue.pending_queue.assessment(cycle.pending).prospect != Prospect::Resolvable) return {};
  has_nominated = true;
  auto nomination =
      blaming(Workload::kind, cycle.pending.ticket.key, [&] { return oncue::nominate(cycle, horizon); });
  if (cycle.retry_at) requeuer.on(RetryAt{&cycle.queue, *cycle.retry_at});
  // Quota that is held for a preemptor is never taken from it, so this workload must wait until that one is
  // admitted.
  const auto is_held = [](const Victim& each) {
    return each.reservation->state == Reservation::State::Nominated;
  };
  if (std::ranges::any_of(nomination.victims, is_held)) {
    nomination.mode = Nomination::Mode::Unfit;
    nomination.victims.clear();
  }
  return nomination;
}

}  // namespace oncue
