#pragma once

#include "core/quota/workload_state.hpp"
#include "testing/objects.hpp"

// Workloads as the scheduler sees them. Each is in the namespace "default", and its LocalQueue and ClusterQueue
// have the same name.
namespace oncue::test {

/// Of a Workload with this body.
Ref<Footprint> footprint_of(const Json& body);
Ref<Footprint> cpu_footprint(int cores);

PendingWorkload pending_workload(const std::string& name, const std::string& queue,
                                 const Ref<Footprint>& footprint, Rank rank);
/// With CPU in the flavor "standard".
Admission cpu_admission(const std::string& queue, int cores);
ReservingWorkload reserving_workload(const std::string& name, const std::string& queue, int cores, Rank rank);

}  // namespace oncue::test
