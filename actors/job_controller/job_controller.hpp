#pragma once

#include "actors/support/environment.hpp"
#include "core/sharding/shard.hpp"
#include "messages/reports.hpp"
#include "messages/store.hpp"

namespace oncue {

using JobControllerHandle = Handle<Changes, Written, Wake>;

/// Makes each managed Job's Workload, starts and stops the Job as that says, and reports how it fares.
JobControllerHandle start_job_controller(const Environment& environment, const Store<JobControllerEdit>& store,
                                         const JobReportInbox& workloads, const Shard& shard = {Role::Jobs});

}  // namespace oncue
