#pragma once

#include "core/jobs/set_steps.hpp"

namespace oncue {

/// The write that makes a set's Pod a member of a Pod group, with `workload` as its prebuilt Workload. Empty if
/// it is one. oncue does not read these marks, but Kueue can evict only a Pod that has them, and its webhook
/// refuses to add them once the Pod runs.
std::optional<JobControllerEdit> mark_as_member(const Pod& pod, const SetOutline& set, const Workload& workload,
                                                const std::string& pod_set);

}  // namespace oncue
