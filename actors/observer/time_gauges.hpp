#pragma once

#include <prometheus/registry.h>

#include "core/explain/cluster_view.hpp"

namespace oncue {

/// Promises, minimum run times and notices of preemption. Kueue has no such metrics.
void set_time_gauges(const ClusterView& view, Time now, prometheus::Registry& registry);

}  // namespace oncue
