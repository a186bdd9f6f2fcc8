#pragma once

#include "core/multicluster/dispatch_plan.hpp"

// The dispatcher's state machine. A Workload that holds quota is offered to workers, then runs on the one in
// its `clusterName`, and is withdrawn from there if it is evicted. One rule keeps a job from running twice: it
// is created only on the worker in the stored `clusterName`, and that is cleared only once it has stopped
// there.
namespace oncue {

DispatchSteps next_dispatch_steps(const DispatchView& view, DispatchMemory& memory);

}  // namespace oncue
