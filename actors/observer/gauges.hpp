#pragma once

#include "actors/observer/series.hpp"
#include "core/explain/cluster_view.hpp"

namespace oncue {

/// The series that tell of the present. They are made afresh for each scrape, so none outlives its queue.
void set_gauges(const ClusterView& view, prometheus::Registry& registry);

}  // namespace oncue
