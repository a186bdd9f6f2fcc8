#include "actors/observer/counters.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/job_workload.hpp"
#include "core/lifecycle/preempted_condition.hpp"

namespace oncue {

/// One change of one workload.
struct Counters::Step {
  const Workload& before;
  const Workload& after;
  const ClusterView& view;
  Time now;
  std::map<Subject, prometheus::Registry>& registries;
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

  void record(const Subject& subject, const std::string& name, Labels labels, const Labels& own,
              std::optional<Duration> span) const {
    labels.insert(own.begin(), own.end());
    span ? observe_span(registries[subject], name, labels, *span)
         : count_one(registries[subject], name, labels);
  }

  void for_cluster_queue(const std::string& name, const Labels& labels,
                         std::optional<Duration> span = {}) const {
    if (view.catalog.cluster_queues.contains({.name = queue}))
      record({ClusterQueue::kind, {.name = queue}}, name, labels, {{"cluster_queue", queue}}, span);
  }

  void for_both(const std::string& name, const Labels& labels, std::optional<Duration> span = {}) const {
    for_cluster_queue(name, labels, span);
    const Key local{after.metadata.namespace_, after.spec.queue_name};
    if (view.catalog.local_queues.contains(local))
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

  void count_evictions() const {
    for (const auto& each : after.status.scheduling_stats.evictions) {
      const auto& earlier = before.status.scheduling_stats.evictions;
      const auto known = std::ranges::find_if(earlier, [&](const EvictionCount& other) {
        return other.reason == each.reason && other.underlying_cause == each.underlying_cause;
      });
      if (known != earlier.end() && known->count >= each.count) continue;
      Labels why{{"reason", each.reason}, {"underlying_cause", each.underlying_cause}};
      if (holds(before.status.conditions, names::pods_ready))
        for_cluster_queue("pods_ready_to_evicted_time_seconds", why, since(before, names::pods_ready));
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

  void count() const {
    if (reached(names::quota_reserved)) {
      for_both("quota_reserved_workloads_total", of_class);
      for_both("quota_reserved_wait_time_seconds", of_class, since(after, names::requeued));
    }
    if (reached(names::admitted)) count_admission();
    if (reached(names::pods_ready) &&
        if_true(after.status.conditions, names::pods_ready)->reason != "Recovered") {
      for_both("ready_wait_time_seconds", of_class, since(after, names::requeued));
      for_both("admitted_until_ready_wait_time_seconds", of_class, since(after, names::admitted));
    }
    count_evictions();
    if (reached(names::preempted)) count_preemption();
    if (const auto* evicted = if_true(after.status.conditions, names::evicted);
        evicted && before.status.reserved() && !after.status.reserved())
      for_cluster_queue("workload_eviction_latency_seconds", {{"reason", evicted->reason}},
                        since(after, names::evicted));
    if (reached(names::finished)) for_both("finished_workloads_total", of_class);
  }
};

void Counters::observe(const Change& change, const ClusterView& view, Time now) {
  const auto workload = change.deleted ? nullptr : change.as<Workload>();
  if (!workload) return;
  const auto* known = lookup(view.workloads, workload->metadata.key());
  if (known && known->workload->metadata.uid == workload->metadata.uid)
    return Step{*known->workload, *workload, view, now, by_subject_}.count();
  const Workload unborn;
  Step{unborn, *workload, view, now, by_subject_}.count();
  const auto key = job_of(*workload);
  if (const auto job = key ? value_of(view.jobs, *key) : nullptr; job && job->metadata.generation == 1) {
    observe_span(by_subject_[{}], "workload_creation_latency_seconds",
                 {{"job_kind", workload->metadata.controller()->kind}},
                 workload->metadata.creation_timestamp - job->metadata.creation_timestamp);
  }
}

void Counters::prune(const ClusterView& view) {
  std::erase_if(by_subject_, [&](const auto& entry) {
    const auto& subject = entry.first;
    return !subject.kind.empty() && !view.surroundings.contains(subject) &&
           !(subject.kind == Cohort::kind && view.catalog.in_use(subject));
  });
}

std::vector<const prometheus::Registry*> Counters::registries() const {
  std::vector<const prometheus::Registry*> all;
  all.reserve(by_subject_.size());
  for (const auto& entry : by_subject_) all.push_back(&entry.second);
  return all;
}

}  // namespace oncue
