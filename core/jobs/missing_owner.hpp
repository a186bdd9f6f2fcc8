#pragma once

#include "core/jobs/steps.hpp"

namespace oncue {

/// For a job that names an owner which the job controller has not seen. It gets no Workload, since the owner
/// may pay for it. If the owner does not turn up soon, it is suspended, since nobody does.
JobStep await_owner(const JobOutline& job, const JobContext& context);

}  // namespace oncue
