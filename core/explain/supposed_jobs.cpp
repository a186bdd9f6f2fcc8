#include "core/explain/supposed_jobs.hpp"

#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/phase.hpp"
#include "core/job_kinds/described_job.hpp"
#include "core/jobs/group_steps.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/model/multikueue.hpp"

namespace oncue {
namespace {

/// `groups` is the number of Workloads that it gets.
SetOutline outline_in(const ClusterView& view, const JobKind* kind, const Change& change) {
  const auto name = subject_of(change.object).text();
  if (const auto job = change.as<Job>()) return {outline_of(job, view.configuration), 1};
  if (const auto pod = change.as<Pod>(); pod && is_enabled(pod_framework, view.configuration)) {
    if (!group_name(pod->metadata).empty())
      throw BadInput(name + " is in a Pod group, which can be explained only once all its Pods are created");
    SetOutline single{{.api_version = "v1",
                       .object = pod,
                       .pod_sets = {pod_set_of(*pod, main_pod_set)},
                       .queued = is_queued(pod->metadata, view.configuration)},
                      1};
    single.pod_sets.front().count = 1;
    return single;
  }
  if (!kind) throw BadInput(name + " is not of a kind that is turned on; see integrations.frameworks");
  OtherObjects runtimes;
  for (const auto& [subject, each] : view.surroundings) {
    if (auto other = Change{each}.as<OtherObject>()) runtimes[subject] = std::move(other);
  }
  auto job = DescribedJob(*kind, change.as<OtherObject>(), runtimes).outline(view.configuration);
  if (!kind->gate) job.groups = 1;
  if (!kind->is_watched() && !job.pod_sets.empty()) job.groups = std::exchange(job.pod_sets.front().count, 1);
  return job;
}

Priority priority_in(const ClusterView& view, const JobOutline& job) {
  JobInputs classes;
  for (const auto& each : view.all<WorkloadPriorityClass>()) classes.observe({each});
  for (const auto& each : view.all<PriorityClass>()) classes.observe({each});
  return priority_of(job, classes);
}

/// If the elastic job of the same name runs, its manifest is a resize, in place of any that waits.
void make_slice(Workload& workload, ClusterView& view) {
  auto& metadata = workload.metadata;
  auto& owner = metadata.owner_references.front();
  Ref<Workload> running;
  for_each_in(view.workloads, metadata.namespace_, [&](const Key&, const ClusterView::Listed& listed) {
    const auto& other = *listed.workload;
    const auto* job = other.metadata.controller();
    if (job && job->kind == owner.kind && job->name == owner.name && is_elastic(other.metadata) &&
        phase_of(other) == Phase::Running)
      running = listed.workload;
  });
  if (!running) return;
  if (const auto waiting = view.growth_of(*running)) view.observe({waiting, true});
  owner.uid = running->metadata.controller()->uid;
  metadata.annotations[names::elastic_annotation] = "true";
  metadata.annotations[names::replacement_for_annotation] = running->metadata.key().text();
}

}  // namespace

Key add_workload(Workload workload, ClusterView& view) {
  auto key = workload.metadata.key();
  if (is_copy(workload.metadata)) {
    if (const auto stored = value_of(view.workloads, key).workload) {
      const auto phase = phase_of(*stored);
      const bool is_taken = is_copy(stored->metadata) && (phase == Phase::Reserved || phase == Phase::Running);
      if (phase == Phase::Waiting || is_taken) workload = *stored;
    }
    std::erase_if(workload.spec.preemption_gates,
                  [](const auto& gate) { return gate.name == names::multikueue_controller; });
  }
  view.observe({share(std::move(workload))});
  return key;
}

Key add_job(const Object& object, ClusterView& view) {
  const auto name = subject_of(object).text();
  const JobKinds kinds(view.configuration);
  const auto* kind = kinds.named(kind_of(object));
  const auto job = outline_in(view, kind, {object});
  const auto home = value_of(view.catalog.namespaces, Key{.name = job.metadata().namespace_});
  if (!job.queued || (home && !manages_namespace(home->metadata.labels, view.configuration)))
    throw BadInput(fmt::format("{} is in no queue; it needs the label {}, and a namespace that is managed",
                               name, names::queue_label));
  if (job.ending) throw BadInput(name + " has finished, and its Workload has gone");
  if (job.obstacle) throw BadInput(name + ": " + job.obstacle->message);
  const auto priority = priority_in(view, job);
  if (!priority.value)
    throw BadInput(fmt::format("{} waits for {} {} to exist; create that", name, priority.source->kind,
                               priority.source->name));
  constexpr std::int32_t most_groups = 10'000;
  if (job.groups < 1 || job.groups > most_groups)
    throw BadInput(fmt::format("{} has {} groups; give it from 1 to {}", name, job.groups, most_groups));
  auto workload = workload_for(job, priority, view.configuration);
  workload.metadata.creation_timestamp = job.metadata().creation_timestamp;
  if (const auto* span = lookup(job.metadata().annotations, names::run_time_annotation))
    workload.metadata.annotations[names::run_time_annotation] = *span;
  if (job.elastic) make_slice(workload, view);
  Change{object}.apply_to(view.jobs);
  view.follow_managed_by({object});
  for (std::int32_t group = 0; group < job.groups; ++group) {
    const auto suffix = job.group_label.empty() && job.groups == 1 ? "" : fmt::format("-{}", group);
    workload.metadata.name = workload_name(job, suffix);
    if (view.configuration.short_workload_names) workload.metadata.name = shortened(workload.metadata.name);
    workload.metadata.uid = "workload-" + job.metadata().uid + suffix;
    view.observe({share(workload)});
  }
  return workload.metadata.key();
}

}  // namespace oncue
