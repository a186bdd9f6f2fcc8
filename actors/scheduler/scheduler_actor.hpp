#pragma once

#include "actors/support/environment.hpp"
#include "messages/accounting.hpp"
#include "messages/scheduling.hpp"
#include "messages/store.hpp"

namespace oncue {

using SchedulerHandle = Handle<Changes, Written, Wake, Enqueue, Stall, Charge, Release, Reassign, CaughtUp>;

/// Starts the scheduler, which decides which workloads get quota and which are preempted, and writes the status
/// of queues and cohorts. Without an accountant, it takes each Budget's status to be up to date.
SchedulerHandle start_scheduler(const Environment& environment, const Store<SchedulerEdit>& store,
                                const DecisionInbox& workloads, const Handle<CountBudgets>& accountant = {});

}  // namespace oncue
