#include "actors/observer/counters.hpp"

#include "core/common/lookup.hpp"
#include "core/explain/metric_labels.hpp"
#include "core/explain/workers.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/model/elastic.hpp"
#include "core/model/variants.hpp"

namespace oncue {

/// One change of one workload.
struct Counters::Step {
  const Workload& before;
  const Workload& after;
  const ClusterView& view;
  Time now;
  Counters& counters;
  std::string queue = view.cluster_queue_of(before.status.reserved() ? before : after);
  Labels of_class{{"priority_class", after.spec.priority_class_ref ? after.spec.priority_class_ref->name : ""}};

  bool reached(const char* type) const {
    return !holds(before.status.conditions, type) && holds(after.status.conditions, type);
  }

  /// Stored times are whole seconds, so `now` is truncated too.
  Duration since(const Workload& workload, const char* type) const {
    const auto* condition = find_condition(workload.status.conditions, type);
    return as_stored(now) -
           (condition ? condition->last_transition_time : workload.metadata.creation_timestamp);
  }

  void record(const Subject& owner, const std::string& name, Labels labels, const Labels& own,
              std::optional<Duration> span) const {
    labels.insert(own.begin(), own.end());
    counters.record(owner, view, name, std::move(labels), span);
  }

  void for_cluster_queue(const std::string& name, const Labels& labels,
                         std::optional<Duration> span = {}) const {
    if (view.catalog.cluster_queues.contains({.name = queue}))
      record({ClusterQueue::kind, {.name = queue}}, name, labels, {{"cluster_queue", queue}}, span);
  }

  void for_both(const std::string& name, const Labels& labels, std::optional<Duration> span = {}) const {
    for_cluster_queue(name, labels, span);
    const Key local{after.metadata.namespace_, after.spec.queue_name};
    if (const auto object = value_of(view.catalog.local_queues, local);
        object && has_metrics(view.configuration.metrics, *object))
      record({LocalQueue::kind, local}, "local_queue_" + name, labels,
             {{"name", local.name}, {"namespace", local.namespace_}}, span);
  }

  void count_admission() const {
    for_both("admitted_workloads_total", of_class);
    for_both("admission_wait_time_seconds", of_class, since(after, names::requeued));
    if (!after.status.admission_checks.empty())
      for_both("admission_checks_wait_time_seconds", of_class, since(after, names::quota_reserved));
    const auto object = value_of(view.catalog.cluster_queues, Key{.name = queue});
    std::set<std::string> seen;
    for (auto name = object ? object->spec.cohort_name : ""; !name.empty() && seen.insert(name).second;) {
      record({Cohort::kind, {.name = name}}, "cohort_subtree_admitted_workloads_total", of_class,
             {{"cohort", name}}, {});
      const auto cohort = value_of(view.catalog.cohorts, Key{.name = name});
      name = cohort ? cohort->spec.parent_name : "";
    }
  }

  /// Only a variant's parent says whether the Pods are ready.
  const Workload& with_pods() const {
    const auto key = parent_of(before);
    const auto* parent = key ? lookup(view.workloads, *key) : nullptr;
    return parent ? *parent->workload : before;
  }

  void count_evictions() const {
    for (const auto& each : after.status.scheduling_stats.evictions) {
      const auto& earlier = before.status.scheduling_stats.evictions;
      const auto known = std::ranges::find_if(earlier, [&](const EvictionCount& other) {
        return other.reason == each.reason && other.underlying_cause == each.underlying_cause;
      });
      if (known != earlier.end() && known->count >= each.count) continue;
      Labels why{{"reason", each.reason}, {"underlying_cause", each.underlying_cause}};
      if (const auto& job = with_pods(); holds(job.status.conditions, names::pods_ready))
        for_cluster_queue("pods_ready_to_evicted_time_seconds", why, since(job, names::pods_ready));
      why.insert(of_class.begin(), of_class.end());
      for_both("evicted_workloads_total", why);
      if (known == earlier.end()) for_cluster_queue("evicted_workloads_once_total", why);
    }
  }

  void count_preemption() const {
    const auto& preempted = *if_true(after.status.conditions, names::preempted);
    const auto name = preemptor_in(preempted).cluster_queue;
    if (view.catalog.cluster_queues.contains({.name = name})) {
      record({ClusterQueue::kind, {.name = name}}, "preempted_workloads_total", {{"reason", preempted.reason}},
             {{"preempting_cluster_queue", name}}, {});
    }
  }

  void for_worker(const char* name, const std::string& cluster) const {
    if (view.catalog.cluster_queues.contains({.name = queue}))
      record({ClusterQueue::kind, {.name = queue}}, name, {{"cluster", cluster}}, {{"cluster_queue", queue}},
             {});
  }

  void count_dispatch() const {
    const auto& chosen = after.status.cluster_name;
    // The watch may skip the version in which the chosen worker was only nominated.
    for (const auto& cluster : chosen.empty() ? after.status.nominated_cluster_names : std::vector{chosen}) {
      if (cluster != before.status.cluster_name && !contains(before.status.nominated_cluster_names, cluster))
        for_worker("multikueue_workloads_dispatched_total", cluster);
    }
    const auto* check = chosen.empty() ? nullptr : dispatch_check_of(view, after);
    if (!check || check->state != CheckState::Ready) return;
    const auto* earlier = named(before.status.admission_checks, check->name);
    if (!earlier || earlier->state != CheckState::Ready)
      for_worker("multikueue_workloads_admitted_total", chosen);
  }

  void count_quota() const {
    count_dispatch();
    if (reached(names::quota_reserved)) {
      for_both("quota_reserved_workloads_total", of_class);
      for_both("quota_reserved_wait_time_seconds", of_class, since(after, names::requeued));
    }
    if (reached(names::admitted)) count_admission();
    count_evictions();
    if (reached(names::preempted)) count_preemption();
    if (const auto* evicted = if_true(after.status.conditions, names::evicted);
        evicted && before.status.reserved() && !after.status.reserved())
      for_cluster_queue("workload_eviction_latency_seconds", {{"reason", evicted->reason}},
                        since(after, names::evicted));
  }

  void count_job() const {
    // A slice takes over PodsReady and the time of Admitted from its predecessor.
    if (reached(names::pods_ready) && (before.status.admitted() || !predecessor_of(after)) &&
        if_true(after.status.conditions, names::pods_ready)->reason != "Recovered") {
      for_both("ready_wait_time_seconds", of_class, since(after, names::requeued));
      for_both("admitted_until_ready_wait_time_seconds", of_class,
               std::min(since(after, names::admitted), since(after, names::quota_reserved)));
    }
    if (!reached(names::finished)) return;
    for_both("finished_workloads_total", of_class);
    if (if_true(after.status.conditions, names::finished)->reason == names::slice_replaced)
      for_cluster_queue("replaced_workload_slices_total", {});
  }

  /// Under concurrent admission the variants hold the quota, and their parent stands for the job.
  void count() const {
    if (!is_variant_parent(after)) count_quota();
    if (!is_variant(after)) count_job();
  }
};

void Counters::record(const Subject& owner, const ClusterView& view, const std::string& name, Labels labels,
                      std::optional<Duration> span) {
  const auto [at, is_new] = by_owner_.try_emplace(owner);
  auto& [custom_labels, registry] = at->second;
  if (is_new) custom_labels = custom_labels_of(view, owner);
  if (!is_multikueue_metric(name)) labels.insert(custom_labels.begin(), custom_labels.end());
  span ? observe_span(registry, name, labels, *span) : count_one(registry, name, labels);
}

void Counters::observe(const Change& change, const ClusterView& view, Time now, bool counts) {
  if (change.as<ClusterQueue>() || change.as<LocalQueue>() || change.as<Cohort>())
    return drop_if_outdated(change, view);
  job_creations_.observe(change);
  const auto removals = gate_removals_.observe(change, view, now);
  if (!counts || change.deleted) return;
  if (const auto workload = change.as<Workload>()) count(*workload, view, now);
  for (const auto& [gate, queue, is_group, span] : removals) {
    if (!view.catalog.cluster_queues.contains({.name = queue})) continue;
    record({ClusterQueue::kind, {.name = queue}}, view, "pod_scheduling_gate_removal_seconds",
           {{"name", gate}, {"cluster_queue", queue}, {"is_group", is_group ? "true" : "false"}}, span);
  }
}

void Counters::drop_if_outdated(const Change& change, const ClusterView& view) {
  const auto owner = subject_of(change.object);
  const auto* series = lookup(by_owner_, owner);
  if (!series) return;
  const auto& settings = view.configuration.metrics;
  const auto& metadata = metadata_of(change.object);
  const auto* before = lookup(view.surroundings, owner);
  const auto local = change.as<LocalQueue>();
  if (change.deleted || (before && metadata_of(*before).uid != metadata.uid) ||
      series->custom_labels != custom_labels_of(settings, source_kind_of(owner), &metadata) ||
      (local && !has_metrics(settings, *local)))
    by_owner_.erase(owner);
}

void Counters::count(const Workload& workload, const ClusterView& view, Time now) {
  const auto* known = lookup(view.workloads, workload.metadata.key());
  if (known && known->workload->metadata.uid == workload.metadata.uid)
    return Step{*known->workload, workload, view, now, *this}.count();
  const Workload unborn;
  Step{unborn, workload, view, now, *this}.count();
  const auto latency = job_creations_.latency_of(workload, view);
  if (!latency) return;
  auto labels =
      custom_labels_of(view, {LocalQueue::kind, {workload.metadata.namespace_, workload.spec.queue_name}});
  auto& registry = creation_latencies_[labels];
  labels.emplace("job_kind", latency->job_kind);
  observe_span(registry, "workload_creation_latency_seconds", labels, latency->span);
}

void Counters::prune(const ClusterView& view) {
  std::erase_if(by_owner_, [&](const auto& entry) {
    const auto& owner = entry.first;
    return owner.kind == Cohort::kind && !view.surroundings.contains(owner) && !view.catalog.in_use(owner);
  });
  const auto& settings = view.configuration.metrics;
  std::set in_use{custom_labels_of(settings, SourceKind::LocalQueue, nullptr)};
  if (in_use.begin()->empty()) return;
  for (const auto& [key, queue] : view.catalog.local_queues)
    in_use.insert(custom_labels_of(settings, SourceKind::LocalQueue, &queue->metadata));
  std::erase_if(creation_latencies_, [&](const auto& entry) { return !in_use.contains(entry.first); });
}

std::vector<const prometheus::Registry*> Counters::registries() const {
  std::vector<const prometheus::Registry*> all;
  all.reserve(by_owner_.size() + creation_latencies_.size());
  for (const auto& entry : by_owner_) all.push_back(&entry.second.registry);
  for (const auto& entry : creation_latencies_) all.push_back(&entry.second);
  return all;
}

}  // namespace oncue
