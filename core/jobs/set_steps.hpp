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

/// The name that earlier releases of Kueue gave the Workload of a set of one group, which does not depend on
/// the set's UID. Empty for a set of several groups.
std::string older_workload_name(const SetOutline& set, const Configuration& configuration);

/// The names under which a manager may have copied the Workloads of a set's copy.
std::vector<std::string> copied_workload_names(const SetOutline& set, std::int64_t most_groups);
/// Empty unless the Workload is free to be adopted.
std::optional<JobStep> adopt_for_set(const Workload& workload, const SetOutline& set);

/// Reconciles a set, with the Pods and Workloads that name it. `workloads` also has the one with its
/// `older_workload_name`, whoever owns that. `set` is null if it is gone.
///
/// Do not call it while a write for any of these objects is in flight: it could report `Stopped` while a Pod is
/// being ungated.
std::vector<JobStep> next_set_steps(const SetOutline* set, const Pods& pods, Workloads workloads,
                                    const JobContext& context);

}  // namespace oncue
