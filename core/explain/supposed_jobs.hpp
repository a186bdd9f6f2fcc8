#pragma once

#include "core/explain/cluster_view.hpp"

namespace oncue {

/// Adds a job, a Pod or a Deployment to `view`, with the Workloads that it would get, and returns the last
/// Workload's key. Throws BadInput if it would get none.
Key add_job(const Object& object, ClusterView& view);

/// Adds a Workload to `view`, in place of any of that name. A manager's copy that is there already keeps its
/// place in line instead. A copy is judged as if the manager had opened its preemption gate.
Key add_workload(Workload workload, ClusterView& view);

}  // namespace oncue
