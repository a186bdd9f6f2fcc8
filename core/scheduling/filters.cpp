#include "core/scheduling/filters.hpp"

namespace oncue {
namespace {

/// `waitForPodsReady.blockAdmission`. Victims may still be evicted meanwhile.
std::optional<Rejection> block_admission(const CycleState& cycle, const Admission& /*admission*/,
                                         bool preempts) {
  if (preempts || cycle.unready == 0 || !admits_one_at_a_time(cycle.configuration)) return std::nullopt;
  return Rejection{.reason = reason::AwaitingPodsReady{}, .blocks_queue = true};
}

/// A workload may not preempt one in another ClusterQueue that has preempted it. See `PreemptionHistory`.
std::optional<Protection> prevent_preemption_loop(const CycleState& cycle, const Reservation& candidate) {
  if (candidate.queue == &cycle.queue || !cycle.was_displaced_by(candidate.workload.ticket.uid))
    return std::nullopt;
  return Protection{};
}

std::optional<Protection> keep_min_run_time(const CycleState& cycle, const Reservation& candidate) {
  const auto until = protected_until(candidate, cycle.queue);
  return until > cycle.now ? std::optional(Protection{until}) : std::nullopt;
}

}  // namespace

Filters default_filters() {
  return {.admission = {block_admission}, .victims = {prevent_preemption_loop, keep_min_run_time}};
}

}  // namespace oncue
