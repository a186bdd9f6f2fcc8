#pragma once

#include "core/jobs/pod_plan.hpp"

namespace oncue {

/// The next things to do for a group of Pods or, if `group` is empty, for a lone Pod. `workloads` are those
/// that stand for it, and the one whose name it claims.
///
/// It must not be called while a write for any of them is in flight.
std::vector<JobStep> next_group_steps(const std::string& group, const Pods& pods, const Workloads& workloads,
                                      const JobContext& context);

}  // namespace oncue
