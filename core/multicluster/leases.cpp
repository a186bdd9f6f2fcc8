#include "core/multicluster/leases.hpp"

#include "core/lifecycle/time_limits.hpp"

namespace oncue {

LeaseTerms lease_terms(const Workload& original, Duration worker_lost_timeout) {
  constexpr Duration least = Seconds(5);
  // The margin is for the worker to react, and for the difference between the two clusters' clocks.
  const auto to_stop = longest_grace(original.spec.pod_sets) + std::max(least, worker_lost_timeout / 10);
  const auto length = std::max({worker_lost_timeout - to_stop, worker_lost_timeout / 2, least});
  return {length, length + to_stop};
}

Time redispatch_time(const Workload& original, Time since, Duration worker_lost_timeout) {
  const auto* fenced = find_condition(original.status.conditions, names::fenced);
  const bool is_unfenced = fenced && fenced->status == "False";
  return since + (is_unfenced ? worker_lost_timeout : lease_terms(original, worker_lost_timeout).wait);
}

}  // namespace oncue
