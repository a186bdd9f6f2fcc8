#pragma once

#include "actors/observer/series.hpp"
#include "core/explain/cluster_view.hpp"

namespace oncue {

/// Sets Kueue's gauge metrics. They are rebuilt for each scrape, so no series outlives its queue.
void set_gauges(const ClusterView& view, prometheus::Registry& registry);

}  // namespace oncue
