#pragma once

#include "core/jobs/pod_plan.hpp"

namespace oncue {

/// A "set" is a StatefulSet, a LeaderWorkerSet or the like: it cannot be suspended, and keeps groups of gated
/// Pods running. Each group has its own Workload, and `pod_sets` describes one group.
struct SetOutline : JobOutline {
  std::int32_t groups = 1;
  /// The Pod label that holds the group's index. Empty if the kind has only one group.
  std::string group_label;
};

/// Reconciles a set, with the Pods and Workloads that name it. `set` is null if it is gone.
///
/// Do not call it while a write for any of these objects is in flight: it could report `Stopped` while a Pod is
/// being ungated.
std::vector<JobStep> next_set_steps(const SetOutline* set, const Pods& pods, const Workloads& workloads,
                                    const JobContext& context);

}  // namespace oncue
