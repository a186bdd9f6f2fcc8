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
      {"multikueue_workloads_admitted_total", "Jobs that a worker cluster was chosen for, and was given."},
      {"multikueue_workloads_dispatched_total", "Offers of a workload to a worker cluster."},
      {"nominal_quota", "The queue's own quota."},
      {"pending_workloads", "The workloads that wait. Those that were found not to fit are inadmissible."},
      {"pod_scheduling_gate_removal_seconds", "The time from admission until a Pod loses a scheduling gate."},
      {"pods_ready_to_evicted_time_seconds", "The time from the pods being ready until an eviction."},
      {"preempted_workloads_total", "Preemptions, by the queue that they were for."},
      {"quota", "A cohort's own quota, plus what its children lend."},
      {"quota_reserved_wait_time_seconds", "The time from being queued until getting quota."},
      {"quota_reserved_workloads_total", "Reservations of quota."},
      {"ready_wait_time_seconds", "The time from being queued until the pods are ready."},
      {"replaced_workload_slices_total", "Slices of elastic jobs that a larger one has replaced."},
      {"reserving_active_workloads", "The workloads that hold quota now."},
      {"resource_pending", "What the waiting workloads ask for."},
      {"resource_reservation", "The quota that is reserved."},
      {"resource_reservations", "The quota that is reserved in and below a cohort."},
      {"resource_usage", "The quota that admitted workloads use."},
      {"status", "1 for the state that the queue is in, and 0 for the others."},
      {"unadmitted_workloads", "The workloads that are not admitted, by why not."},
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
  return builder.Name(is_multikueue_metric(name) ? name : "kueue_" + name)
      .Help(help_for(name))
      .Register(registry);
}

prometheus::Histogram::BucketBoundaries buckets_for(const std::string& name) {
  if (name == "pod_scheduling_gate_removal_seconds")
    return {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10};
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

void collect(const prometheus::Registry& registry, MetricFamilies& families) {
  for (auto& each : registry.Collect()) {
    const auto at =
        families.try_emplace(each.name, prometheus::MetricFamily{each.name, each.help, each.type}).first;
    std::ranges::move(each.metric, std::back_inserter(at->second.metric));
  }
}

std::string print_series(MetricFamilies families) {
  std::vector<prometheus::MetricFamily> listed;
  listed.reserve(families.size());
  for (auto& entry : families) {
    for (auto& series : entry.second.metric) std::sort(series.label.begin(), series.label.end());
    listed.push_back(std::move(entry.second));
  }
  return prometheus::TextSerializer().Serialize(listed);
}

}  // namespace oncue
