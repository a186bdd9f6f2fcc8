#pragma once

#include "core/multicluster/dispatch_plan.hpp"

namespace oncue {

/// Starts the job of a Workload on the worker in its `clusterName`, and follows it there until it ends or the
/// worker has lost it. `successor` is the slice that is to replace it, if one has a worker.
void run_on_worker(const Original& original, const Original* successor, DispatchPlan& plan);

/// Whether the jobs of a worker that cannot be reached may be dispatched again.
bool is_given_up(const Workload& original, DispatchPlan& plan);

/// If the job has finished on its worker, brings its last status to the manager, and then finishes the
/// Workload.
bool follow_ending(const Original& original, DispatchPlan& plan);

/// Deletes the manager's Pods that had started on the worker, and are no longer there. A Pod runs only once.
void remove_lost_pods(const std::string& cluster, DispatchPlan& plan);

}  // namespace oncue
