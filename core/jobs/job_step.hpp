#pragma once

#include "core/jobs/steps.hpp"

namespace oncue {

/// The next thing to do for a job that can be suspended, which is null if it is gone. `workloads` are those
/// that name it as their owner, and the prebuilt one that it names.
///
/// It must not be called while a write for the job is in flight, or `Stopped` could be untrue.
JobStep next_job_step(const JobOutline* job, const Workloads& workloads, const JobContext& context);

}  // namespace oncue
