#pragma once

#include "actors/support/environment.hpp"
#include "messages/reports.hpp"
#include "messages/scheduling.hpp"
#include "messages/store.hpp"

namespace oncue {

using WorkloadControllerHandle =
    Handle<Changes, Written, Wake, Introduce, Reserve, Unfit, Preempt, Restate, Place, Unplaced, Displace,
           Reprieve, Ready, Stopped, End, Reclaim, PodsMissing, StartRefused, Verdict, Dispatch>;

/// Starts the workload controller, the only writer of Workload status in oncue. It runs the state machine of
/// core/lifecycle for each workload.
WorkloadControllerHandle start_workload_controller(const Environment& environment,
                                                   const Store<WorkloadControllerEdit>& store);

}  // namespace oncue
