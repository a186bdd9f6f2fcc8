#pragma once

#include "actors/support/environment.hpp"
#include "core/sharding/shard.hpp"
#include "messages/accounting.hpp"
#include "messages/reports.hpp"
#include "messages/store.hpp"

namespace oncue {

using JobControllerHandle = Handle<Changes, Written, Wake, UsageStored>;

/// Starts the counterpart of Kueue's job reconcilers. It creates each managed job's Workload, suspends and
/// resumes the job as the Workload says, and reports the job's progress to the workload controller. With an
/// accountant, it keeps a Workload until that has stored its usage.
JobControllerHandle start_job_controller(const Environment& environment, const Store<JobControllerEdit>& store,
                                         const JobReportInbox& workloads, const Shard& shard = {Role::Jobs},
                                         const Handle<StoreUsage>& accountant = {});

}  // namespace oncue
