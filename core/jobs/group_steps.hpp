#pragma once

#include "core/jobs/pod_plan.hpp"

namespace oncue {

/// The pod set that a Workload has for Pods like this one, with a count of 0.
PodSet pod_set_of(const Pod& pod, std::string name);

/// Reconciles a Pod group or, if `group` is empty, a single Pod. `workloads` has its own Workloads, and the one
/// with the group's name or the Pod's prebuilt Workload name, whoever owns that.
///
/// Do not call it while a write for any of these objects is in flight: it could report `Stopped` while a Pod is
/// being ungated.
std::vector<JobStep> next_group_steps(const std::string& group, const Pods& pods, const Workloads& workloads,
                                      const JobContext& context);

}  // namespace oncue
