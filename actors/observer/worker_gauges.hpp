#pragma once

#include <prometheus/registry.h>

#include "core/explain/cluster_view.hpp"

namespace oncue {

/// For each MultiKueueCluster: whether it is active, and how many workloads it has.
void set_worker_gauges(const ClusterView& view, prometheus::Registry& registry);

}  // namespace oncue
