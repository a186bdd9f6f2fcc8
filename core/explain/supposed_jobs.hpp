#pragma once

#include "core/explain/cluster_view.hpp"

namespace oncue {

/// Adds a job, a Pod or a Deployment to `view`, with the Workloads that it would get, and returns the last
/// Workload's key. Throws BadInput if it would get none.
Key add_job(const Object& object, ClusterView& view);

}  // namespace oncue
