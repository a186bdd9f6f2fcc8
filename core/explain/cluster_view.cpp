#include "core/explain/cluster_view.hpp"

#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/job_kinds/described_job.hpp"
#include "core/jobs/job_workload.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/tracker.hpp"
#include "core/model/maintenance.hpp"
#include "core/model/names.hpp"
#include "core/scheduling/cycle/cycle_state.hpp"
#include "core/scheduling/queues/usage_history.hpp"
#include "core/topology/release.hpp"

namespace oncue {

std::vector<std::string_view> ClusterView::kinds() {
  return {Namespace::kind,
          ClusterQueue::kind,
          LocalQueue::kind,
          Cohort::kind,
          ResourceFlavor::kind,
          Topology::kind,
          AdmissionCheck::kind,
          Budget::kind,
          LimitRange::kind,
          RuntimeClass::kind,
          DeviceClass::kind,
          ResourceClaimTemplate::kind,
          ResourceSlice::kind,
          Node::kind,
          Pod::kind,
          Job::kind,
          Workload::kind};
}

void ClusterView::observe(const Change& change) {
  if (change.apply_to(jobs)) return;
  if (const auto workload = change.as<Workload>()) {
    auto& listed = workloads[workload->metadata.key()];
    if (!listed.workload || listed.workload->metadata.uid != workload->metadata.uid)
      listed.arrival = ++last_arrival;
    listed.workload = workload;
    if (change.deleted) workloads.erase(workload->metadata.key());
    return;
  }
  catalog.observe(change);
  inputs.observe(change);
  if (change.deleted) {
    surroundings.erase(subject_of(change.object));
  } else {
    surroundings.insert_or_assign(subject_of(change.object), change.object);
  }
}

WorkloadState ClusterView::state_of(const Listed& listed) const {
  Tracker tracker(listed.workload, listed.arrival);
  tracker.refresh_state(inputs, configuration);
  return tracker.state(configuration);
}

std::string ClusterView::cluster_queue_of(const Workload& workload) const {
  if (workload.status.reserved()) return workload.status.admission->cluster_queue;
  const auto local =
      value_of(catalog.local_queues, Key{workload.metadata.namespace_, workload.spec.queue_name});
  return local ? local->spec.cluster_queue : "";
}

std::vector<PendingWorkload> ClusterView::pending_in(const std::string& cluster_queue) const {
  std::vector<PendingWorkload> ordered;
  std::set<std::string> preemptors;
  for (const auto& [key, listed] : workloads) {
    const auto& status = listed.workload->status;
    if (const auto* preempted = status.reserved() ? if_true(status.conditions, names::preempted) : nullptr)
      preemptors.insert(preemptor_in(*preempted).uid);
    if (preemption_notice_in(status))
      preemptors.insert(preemptor_in(*if_true(status.conditions, names::preemption_notice)).uid);
    if (status.reserved() || status.finished() || cluster_queue_of(*listed.workload) != cluster_queue) continue;
    auto state = state_of(listed);
    auto* pending = std::get_if<PendingWorkload>(&state);
    if (pending && !catalog.closed(pending->local_queue)) ordered.push_back(std::move(*pending));
  }
  std::map<Key, double> usage;
  const auto queue = value_of(catalog.cluster_queues, Key{.name = cluster_queue});
  for (const auto& [key, local] : catalog.local_queues) {
    if (queue && orders_by_usage(queue->spec, configuration)) usage[key] = past_use_of(*local);
  }
  const auto ageing_step = catalog.time_policy_in(cluster_queue).ageing_step;
  std::ranges::sort(ordered, std::less{}, [&](const PendingWorkload& each) {
    return std::tuple(!preemptors.contains(each.ticket.uid), value_of(usage, each.local_queue),
                      aged(each.rank, ageing_step));
  });
  return ordered;
}

std::map<Key, std::vector<Change>> ClusterView::pod_deletions() const {
  std::map<Key, std::vector<Change>> deletions;
  for (auto at = surroundings.lower_bound({Pod::kind}); at != surroundings.end() && at->first.kind == Pod::kind;
       ++at) {
    if (const auto workload = placing_workload(*std::get<Ref<Pod>>(at->second)))
      deletions[*workload].push_back({at->second, true});
  }
  return deletions;
}

Time ClusterView::maintenance_end() const {
  Time end;
  for (auto at = surroundings.lower_bound({Node::kind});
       at != surroundings.end() && at->first.kind == Node::kind; ++at) {
    for (const auto& window : maintenance_of(metadata_of(at->second))) end = std::max(end, window.end);
  }
  return end;
}

double ClusterView::past_use_of(const LocalQueue& queue) const {
  const auto usage = queue.status.fair_sharing.value_or(FairSharingStatus{}).admission_fair_sharing_status;
  return weighted_usage(usage.value_or(ConsumedUsage{}), queue.spec.fair_sharing.weight,
                        *configuration.admission_fair_sharing);
}

std::optional<Duration> ClusterView::run_time_of(const Workload& workload) const {
  const auto key = job_of(workload);
  const auto job = key ? value_of(jobs, *key) : nullptr;
  auto time = parse_duration(
      value_of((job ? job->metadata : workload.metadata).annotations, names::run_time_annotation));
  if (job && job->spec.active_deadline_seconds) {
    const Duration deadline = Seconds(std::min<std::int64_t>(*job->spec.active_deadline_seconds, INT32_MAX));
    time = std::min(time.value_or(deadline), deadline);
  }
  return time;
}

std::string ClusterView::title_of(const Key& workload) const {
  if (workload.namespace_.empty()) return "workloads that you may not see";
  const auto* listed = lookup(workloads, workload);
  const auto* owner = listed ? listed->workload->metadata.controller() : nullptr;
  // The Workload of a StatefulSet or a LeaderWorkerSet has an owner, but no controller.
  if (listed && !owner && !listed->workload->metadata.owner_references.empty() &&
      listed->workload->metadata.owner_references.front().kind != Pod::kind && job_key_of(*listed->workload))
    owner = &listed->workload->metadata.owner_references.front();
  return owner ? Subject{owner->kind, {workload.namespace_, owner->name}}.text()
               : Subject{Workload::kind, workload}.text();
}

Key add_job(const Object& object, const JobInputs& priorities, ClusterView& view) {
  const auto name = subject_of(object).text();
  const JobKinds kinds(view.configuration);
  const auto* kind = kinds.named(kind_of(object));
  const Change change{object};
  if (!change.as<Job>() && (!kind || !kind->is_watched()))
    throw BadInput(name + " is not of a kind that is turned on; see integrations.frameworks");
  OtherObjects runtimes;
  for (const auto& [subject, each] : view.surroundings) {
    if (auto other = Change{each}.as<OtherObject>()) runtimes[subject] = std::move(other);
  }
  const auto job = kind ? DescribedJob(*kind, change.as<OtherObject>(), runtimes).outline(view.configuration)
                        : SetOutline{outline_of(change.as<Job>(), view.configuration)};
  const auto home = value_of(view.catalog.namespaces, Key{.name = job.metadata().namespace_});
  if (!job.queued || (home && !manages_namespace(home->metadata.labels, view.configuration)))
    throw BadInput(fmt::format("{} is in no queue; it needs the label {}, and a namespace that is managed",
                               name, names::queue_label));
  if (job.ending) throw BadInput(name + " has finished, and its Workload has gone");
  if (job.obstacle) throw BadInput(name + ": " + job.obstacle->message);
  const auto priority = priority_of(job, priorities);
  if (!priority.value)
    throw BadInput(fmt::format("{} waits for {} {} to exist; create that", name, priority.source->kind,
                               priority.source->name));
  constexpr std::int32_t most_groups = 10'000;
  const auto groups = kind && kind->is_set() ? job.groups : 1;
  if (groups < 1 || groups > most_groups)
    throw BadInput(fmt::format("{} has {} groups; give it from 1 to {}", name, groups, most_groups));
  auto workload = workload_for(job, priority, view.configuration);
  workload.metadata.creation_timestamp = job.metadata().creation_timestamp;
  if (const auto* span = kind ? lookup(job.metadata().annotations, names::run_time_annotation) : nullptr)
    workload.metadata.annotations[names::run_time_annotation] = *span;
  change.apply_to(view.jobs);
  for (std::int32_t group = 0; group < groups; ++group) {
    const auto suffix = job.group_label.empty() ? "" : fmt::format("-{}", group);
    workload.metadata.name = workload_name(job, suffix);
    workload.metadata.uid = "workload-" + job.metadata().uid + suffix;
    view.observe({share(workload)});
  }
  return workload.metadata.key();
}

}  // namespace oncue
