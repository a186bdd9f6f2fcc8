#pragma once

#include "actors/support/environment.hpp"
#include "messages/scheduling.hpp"
#include "messages/store.hpp"

namespace oncue {

using SchedulerHandle = Handle<Changes, Written, Wake, Enqueue, Stall, Charge, Release, Reassign, CaughtUp>;

/// Starts the scheduler, which decides which workloads get quota and which are preempted, and writes the status
/// of queues and cohorts.
SchedulerHandle start_scheduler(const Environment& environment, const Store<SchedulerEdit>& store,
                                const DecisionInbox& workloads);

}  // namespace oncue
