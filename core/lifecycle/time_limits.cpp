#include "core/lifecycle/time_limits.hpp"

#include "core/common/lookup.hpp"
#include "core/model/pod_termination.hpp"
#include "core/model/time_policy.hpp"

namespace oncue {
namespace {

std::optional<Duration> execution_time_left(const Workload& workload, const WorkloadStatus& status) {
  const auto seconds = workload.spec.maximum_execution_time_seconds;
  if (!seconds) return std::nullopt;
  const auto* extension = lookup(workload.metadata.annotations, names::extension_annotation);
  return Seconds(*seconds) + (extension ? parse_whole_seconds(*extension) : std::nullopt).value_or(Duration{}) -
         Seconds(status.accumulated_past_execution_time_seconds.value_or(0));
}

}  // namespace

std::optional<Time> deadline_of(const Workload& workload, const WorkloadStatus& status) {
  const auto left = status.admitted() ? execution_time_left(workload, status) : std::nullopt;
  if (!left) return std::nullopt;
  return if_true(status.conditions, names::admitted)->last_transition_time + *left;
}

std::optional<ReadinessTimeout> readiness_timeout_of(const WorkloadStatus& status,
                                                     const Configuration& configuration) {
  const auto& settings = configuration.wait_for_pods_ready;
  if (!settings || !status.admitted() || holds(status.conditions, names::pods_ready)) return std::nullopt;
  const auto* ready = find_condition(status.conditions, names::pods_ready);
  if (!ready || ready->reason != "WaitForRecovery")
    return {{if_true(status.conditions, names::admitted)->last_transition_time + settings->timeout}};
  const auto allowed = settings->recovery_timeout.value_or(settings->timeout);
  if (allowed == Duration::zero()) return std::nullopt;
  return {{ready->last_transition_time + allowed, true}};
}

TimeLimit time_limit_of(const Workload& workload) {
  auto left = execution_time_left(workload, workload.status);
  const auto& annotations = workload.metadata.annotations;
  if (const auto deadline = annotations.empty() ? std::nullopt
                                                : parse_integer<std::int32_t>(
                                                      value_of(annotations, names::active_deadline_annotation)))
    left = std::min<Duration>(left.value_or(Duration::max()), Seconds(*deadline));
  if (left) left = std::max(*left, Duration{});
  return {workload.spec.maximum_execution_time_seconds, left, longest_grace(workload.spec.pod_sets)};
}

Seconds longest_grace(std::span<const PodSet> pod_sets) {
  auto longest = pod_sets.empty() ? grace_period({}) : Seconds(0);
  for (const auto& pod_set : pod_sets) longest = std::max(longest, grace_period(pod_set.template_.spec));
  return longest;
}

}  // namespace oncue
