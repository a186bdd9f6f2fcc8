#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// On each Workload of a snapshot: when that was taken.
inline constexpr auto snapshot_annotation = "oncue/snapshot-time";

/// The view's objects, but for Jobs and finished Workloads. They have only the fields that admission reads, and
/// only Kueue's and oncue's annotations, so no command, environment value or secret is among them.
std::vector<Json> snapshot_of(const ClusterView& view, Time now);

}  // namespace oncue
