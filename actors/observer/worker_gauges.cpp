#include "actors/observer/worker_gauges.hpp"

#include <prometheus/gauge.h>

#include "core/explain/workers.hpp"

namespace oncue {

void set_worker_gauges(const ClusterView& view, prometheus::Registry& registry) {
  const auto family = [&](const char* name, const char* help) -> auto& {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
  };
  auto& active =
      family("oncue_worker_active", "1 if jobs can be dispatched to a worker cluster, and 0 if not.");
  auto& held =
      family("oncue_worker_workloads", "The unfinished workloads that a worker cluster was chosen for.");
  for (const auto& worker : workers_of(view)) {
    const Labels labels{{"cluster", worker.name}};
    active.Add(labels).Set(worker.link == WorkerHealth::Link::Active ? 1 : 0);
    held.Add(labels).Set(static_cast<double>(worker.held));
  }
}

}  // namespace oncue
