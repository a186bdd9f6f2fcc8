#include "core/scheduling/filters.hpp"

namespace oncue {
namespace {

/// `waitForPodsReady.blockAdmission`. Victims may still be evicted meanwhile.
std::optional<Rejection> block_admission(const CycleState& cycle, const Admission& /*admission*/,
                                         bool preempts) {
  if (preempts || cycle.unready == 0 || !admits_one_at_a_time(cycle.configuration)) return std::nullopt;
  return Rejection{.reason = reason::AwaitingPodsReady{}, .blocks_queue = true};
}

std::optional<Rejection> obey_preemption_gates(const CycleState& cycle, const Admission& /*admission*/,
                                               bool preempts) {
  if (!preempts || cycle.pending.may_preempt) return std::nullopt;
  return Rejection{.reason = reason::PreemptionGated{}};
}

/// A slice would otherwise take over quota that a preemptor is waiting for.
std::optional<Rejection> await_predecessor(const CycleState& cycle, const Admission& admission,
                                           bool /*preempts*/) {
  const auto& pending = cycle.pending;
  const auto is_growth = [](const PodSetFootprint& each) { return !each.held.empty(); };
  if (pending.replaces.empty() || std::ranges::none_of(pending.footprint->pod_sets(), is_growth))
    return std::nullopt;
  // Placing all its Pods anew after provisioning would move those that run.
  if (admission.awaits_placement() && !cycle.queue.dispatches)
    return Rejection{
        .reason = reason::InvalidRequests{
            "An elastic job cannot grow in a flavor that has both a Topology and a ProvisioningRequest check"}};
  const auto* earlier = lookup(cycle.queue.reservations, Key{pending.ticket.key.namespace_, pending.replaces});
  if (earlier && !earlier->workload.is_giving_way()) return std::nullopt;
  return Rejection{.reason = reason::AwaitingPredecessor{}};
}

std::optional<Protection> keep_predecessor(const CycleState& cycle, const Reservation& candidate) {
  const auto& key = candidate.workload.ticket.key;
  const bool is_own =
      key.name == cycle.pending.replaces && key.namespace_ == cycle.pending.ticket.key.namespace_;
  return is_own ? std::optional(Protection{}) : std::nullopt;
}

/// A workload may not preempt one in another ClusterQueue that has preempted it. See `PreemptionHistory`.
std::optional<Protection> prevent_preemption_loop(const CycleState& cycle, const Reservation& candidate) {
  if (candidate.queue == &cycle.queue || !cycle.was_displaced_by(candidate.workload.contender()))
    return std::nullopt;
  return Protection{};
}

std::optional<Protection> keep_min_run_time(const CycleState& cycle, const Reservation& candidate) {
  const auto until = protected_until(candidate, cycle.queue);
  return until > cycle.now ? std::optional(Protection{until}) : std::nullopt;
}

}  // namespace

Filters default_filters() {
  return {.admission = {obey_preemption_gates, await_predecessor, block_admission},
          .victims = {keep_predecessor, prevent_preemption_loop, keep_min_run_time}};
}

}  // namespace oncue
