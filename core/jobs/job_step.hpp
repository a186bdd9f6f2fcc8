#pragma once

#include "core/jobs/child_pods.hpp"
#include "core/jobs/stopping.hpp"

namespace oncue {

/// The next things to do for a job that can be suspended, which is null if it is gone. `workloads` are those
/// that name it as their owner, and the prebuilt one that it names. It brings `memory` up to date.
///
/// It must not be called while a write for the job is in flight, or `Stopped` could be untrue.
std::vector<JobStep> next_job_steps(const JobOutline* job, const Workloads& workloads,
                                    const ChildPods& children, JobMemory& memory, const JobContext& context);

}  // namespace oncue
