#pragma once

#include "core/multicluster/dispatch_plan.hpp"

namespace oncue {

/// Takes Workloads that are evicted or deleted off their worker, which is the same for all of them. It
/// deactivates their copies, waits until the worker has stopped the Pods, deletes the copies, and only then
/// clears `clusterName`. The job is deleted there too, unless it `goes_on` under other Workloads.
void withdraw(const std::vector<const Original*>& leaving, bool goes_on, DispatchPlan& plan);

}  // namespace oncue
