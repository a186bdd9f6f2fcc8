#pragma once

#include "core/jobs/pod_plan.hpp"

namespace oncue {

/// An object that keeps groups of Pods running, as a StatefulSet does. Its pod sets are those of one group.
struct SetOutline : JobOutline {
  std::int32_t groups = 1;
  /// The label that tells a Pod's group. Empty if there is only one.
  std::string group_label;
};

/// The next things to do for a set, which is null if it is gone, and for the Pods and Workloads that name it.
///
/// It must not be called while a write for any of them is in flight.
std::vector<JobStep> next_set_steps(const SetOutline* set, const Pods& pods, const Workloads& workloads,
                                    const JobContext& context);

}  // namespace oncue
