#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// On each Workload of a snapshot: when the snapshot was taken.
inline constexpr auto snapshot_annotation = "oncue/snapshot-time";

/// The view's objects, except Jobs, finished Workloads and those about worker clusters. They have only the
/// fields that admission reads, and only Kueue's and oncue's annotations, so they contain no command,
/// environment value or secret.
std::vector<Json> snapshot_of(const ClusterView& view, Time now);

}  // namespace oncue
