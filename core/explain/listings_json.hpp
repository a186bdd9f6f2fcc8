#pragma once

#include <span>

#include "core/explain/job_list.hpp"
#include "core/explain/overview.hpp"
#include "core/explain/racks.hpp"
#include "core/explain/timeline.hpp"
#include "core/explain/use_history.hpp"
#include "core/explain/workers.hpp"
#include "core/schema/json.hpp"

// What `oncue queue` and `oncue status` print with `-o json`, and the dashboard reads.
namespace oncue {

Json as_json(std::span<const JobRow> jobs, const Naming& naming);
Json as_json(const std::vector<OverviewRow>& overview);
Json as_json(const std::vector<FlavorCapacity>& capacity);
Json as_json(const std::vector<Rack>& racks, const Naming& naming);
Json as_json(const std::vector<TimelineRow>& timeline, const Naming& naming);
Json as_json(const std::vector<WorkerHealth>& workers);
Json as_json(const UseSeries& series);

/// The `tree`, the `flavors` and the `workers` that the viewer may see. The view must have all Workloads and
/// Nodes.
Json queues_summary(const ClusterView& view, const Viewer& viewer);

}  // namespace oncue
