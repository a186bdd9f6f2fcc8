#pragma once

#include <span>

#include "core/model/configuration.hpp"
#include "core/model/workload.hpp"
#include "core/quota/workload_state.hpp"

namespace oncue {

/// When an admitted workload reaches `maximumExecutionTimeSeconds`, with any extension. Empty if it has none.
std::optional<Time> deadline_of(const Workload& workload, const WorkloadStatus& status);

/// When `waitForPodsReady` evicts an admitted workload whose Pods are not all ready.
struct ReadinessTimeout {
  Time deadline;
  /// They have been ready before.
  bool is_recovery = false;
};

std::optional<ReadinessTimeout> readiness_timeout_of(const WorkloadStatus& status,
                                                     const Configuration& configuration);

TimeLimit time_limit_of(const Workload& workload);

/// The longest `terminationGracePeriodSeconds`, or Kubernetes' default if `pod_sets` is empty.
Seconds longest_grace(std::span<const PodSet> pod_sets);

}  // namespace oncue
