#pragma once

#include "core/jobs/child_pods.hpp"
#include "core/jobs/stopping.hpp"

namespace oncue {

/// Reconciles a job that can be suspended, and updates `memory`. `job` is null if it is gone. `workloads` has
/// the Workloads that name the job as their owner, and its prebuilt Workload.
///
/// Do not call it while a write for the job is in flight: it could report `Stopped`, which releases the quota,
/// while that write resumes the job.
std::vector<JobStep> next_job_steps(const JobOutline* job, const Workloads& workloads,
                                    const ChildPods& children, JobMemory& memory, const JobContext& context);

}  // namespace oncue
