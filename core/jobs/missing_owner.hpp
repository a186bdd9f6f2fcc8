#pragma once

#include "core/jobs/steps.hpp"

namespace oncue {

/// Handles a job whose owner the job controller has not seen. The job gets no Workload, because the owner's
/// Workload may cover it. If the owner does not appear soon, the job is suspended, because no quota covers it.
JobStep await_owner(const JobOutline& job, const JobContext& context);

}  // namespace oncue
