#include "actors/observer/series.hpp"

#include <algorithm>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/text_serializer.h>

namespace oncue {
namespace {

/// A LocalQueue's or a cohort's metric shares its help text with the ClusterQueue's.
const std::string& help_for(std::string name) {
  static const Labels help{
      {"admission_checks_wait_time_seconds", "The time from getting quota until admission."},
      {"admission_fair_sharing_usage", "Past use, weighted as admission fair sharing compares it."},
      {"admission_wait_time_seconds", "The time from being queued until admission."},
      {"admitted_active_workloads", "The workloads that are admitted now."},
      {"admitted_until_ready_wait_time_seconds", "The time from admission until the pods are ready."},
      {"admitted_workloads_total", "Admissions."},
      {"borrowing_limit", "What the queue may borrow."},
      {"evicted_workloads_once_total", "Evictions, but only each workload's first for a reason."},
      {"evicted_workloads_total", "Evictions."},
      {"finished_workloads", "The finished workloads that still exist."},
      {"finished_workloads_total", "Workloads that finished."},
      {"info", "Always 1. The labels give the place in the tree."},
      {"lending_limit", "What the queue lends at most."},
      {"nominal_quota", "The queue's own quota."},
      {"pending_workloads", "The workloads that wait. Those that were found not to fit are inadmissible."},
      {"pods_ready_to_evicted_time_seconds", "The time from the pods being ready until an eviction."},
      {"preempted_workloads_total", "Preemptions, by the queue that they were for."},
      {"quota", "The nominal quota in and below a cohort."},
      {"quota_reserved_wait_time_seconds", "The time from being queued until getting quota."},
      {"quota_reserved_workloads_total", "Reservations of quota."},
      {"ready_wait_time_seconds", "The time from being queued until the pods are ready."},
      {"reserving_active_workloads", "The workloads that hold quota now."},
      {"resource_pending", "What the waiting workloads ask for."},
      {"resource_reservation", "The quota that is reserved."},
      {"resource_reservations", "The quota that is reserved in and below a cohort."},
      {"resource_usage", "The quota that admitted workloads use."},
      {"status", "1 for the state that the queue is in, and 0 for the others."},
      {"weighted_share", "What is borrowed, as fair sharing compares it."},
      {"workload_creation_latency_seconds", "The time from a job's creation until its Workload's."},
      {"workload_eviction_latency_seconds", "The time from an eviction until the quota is free."}};
  for (const std::string_view prefix : {"local_queue_", "cluster_queue_", "cohort_", "subtree_"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  return help.at(name);
}

template <class Builder>
auto& family(Builder builder, prometheus::Registry& registry, const std::string& name) {
  return builder.Name("kueue_" + name).Help(help_for(name)).Register(registry);
}

prometheus::Histogram::BucketBoundaries buckets_for(const std::string& name) {
  const bool brief = name == "workload_creation_latency_seconds";
  prometheus::Histogram::BucketBoundaries bounds{brief ? 0.01 : 1, brief ? 0.02 : 2.5};
  std::size_t count = name == "admission_wait_time_seconds" ? 16 : 14;
  if (brief) count = 11;
  while (bounds.size() < count) bounds.push_back(bounds.back() * 2);
  return bounds;
}

}  // namespace

void set_gauge(prometheus::Registry& registry, const std::string& name, const Labels& labels, double value) {
  family(prometheus::BuildGauge(), registry, name).Add(labels).Set(value);
}

void count_one(prometheus::Registry& registry, const std::string& name, const Labels& labels) {
  family(prometheus::BuildCounter(), registry, name).Add(labels).Increment();
}

void observe_span(prometheus::Registry& registry, const std::string& name, const Labels& labels,
                  Duration span) {
  family(prometheus::BuildHistogram(), registry, name)
      .Add(labels, buckets_for(name))
      .Observe(std::chrono::duration<double>(std::max(span, Duration{})).count());
}

std::string print_series(const std::vector<const prometheus::Registry*>& registries,
                         const std::string& replica_role) {
  std::map<std::string, prometheus::MetricFamily> by_name;
  for (const auto* registry : registries) {
    for (auto& each : registry->Collect()) {
      auto& all = by_name.try_emplace(each.name, prometheus::MetricFamily{each.name, each.help, each.type})
                      .first->second.metric;
      for (auto& series : each.metric) {
        if (each.name.starts_with("kueue_")) series.label.push_back({"replica_role", replica_role});
        std::sort(series.label.begin(), series.label.end());
        all.push_back(std::move(series));
      }
    }
  }
  std::vector<prometheus::MetricFamily> families;
  families.reserve(by_name.size());
  for (auto& entry : by_name) families.push_back(std::move(entry.second));
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace oncue
