#include "actors/observer/kueue_metrics.hpp"

#include "actors/observer/build_info.hpp"
#include "actors/observer/gauges.hpp"
#include "actors/support/preemption_skips.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/metric_labels.hpp"

namespace oncue {
namespace {

/// A scheduler knows nothing of custom labels, and may not have seen yet that a queue has gone.
void label_by_queue(prometheus::MetricFamily& skips, const ClusterView& view) {
  const auto queue_of = [](const prometheus::ClientMetric& series) {
    return Subject{ClusterQueue::kind, {.name = series.label.front().value}};
  };
  std::erase_if(skips.metric, [&](const auto& each) { return !view.surroundings.contains(queue_of(each)); });
  for (auto& series : skips.metric) {
    for (const auto& [name, value] : custom_labels_of(view, queue_of(series)))
      series.label.push_back({name, value});
  }
}

}  // namespace

void KueueMetrics::observe(const Change& change, const ClusterView& view, Time now, bool counts) {
  counters_.observe(change, view, now, counts);
  follow_cohorts(change, view);
  if (!change.deleted) return;
  const auto queue = change.as<ClusterQueue>();
  if (queue && meters_) forget_preemption_skips(*meters_, queue->metadata.name);
  needs_pruning_ = needs_pruning_ || queue || change.as<Cohort>();
}

void KueueMetrics::follow_cohorts(const Change& change, const ClusterView& view) {
  if (const auto cohort = change.as<Cohort>()) {
    deleted_cohorts_.erase(cohort->metadata.name);
    if (change.deleted) deleted_cohorts_.insert(cohort->metadata.name);
  }
  const auto queue = deleted_cohorts_.empty() ? nullptr : change.as<ClusterQueue>();
  if (!queue) return;
  deleted_cohorts_.erase(queue->spec.cohort_name);
  for (const auto& name : view.catalog.lineage(queue->metadata.name).cohort_names) deleted_cohorts_.erase(name);
}

void KueueMetrics::settle(const ClusterView& view) {
  if (!std::exchange(needs_pruning_, false)) return;
  counters_.prune(view);
  std::erase_if(deleted_cohorts_, [&](const std::string& name) {
    return !view.catalog.in_use({Cohort::kind, {.name = name}});
  });
}

void KueueMetrics::add_to(MetricFamilies& families, const ClusterView& view, const std::string& replica_role) {
  if (auto* skips = lookup(families, preemption_skips_metric)) label_by_queue(*skips, view);
  prometheus::Registry present;
  set_gauges(view, deleted_cohorts_, present);
  set_build_info(present);
  collect(present, families);
  counters_.prune(view);
  for (const auto* registry : counters_.registries()) collect(*registry, families);
  for (auto& [name, family] : families) {
    if (!(name.starts_with("kueue_") || is_multikueue_metric(name)) || name == build_info_metric) continue;
    for (auto& series : family.metric) series.label.push_back({"replica_role", replica_role});
  }
}

}  // namespace oncue
