#include "core/jobs/steps.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/injection.hpp"
#include "core/model/multikueue.hpp"

namespace oncue {
namespace {

/// The new `reclaimablePods`, if they have changed. A count never falls while the Workload holds quota.
std::optional<Reclaim> reclaim_for(const Workload& workload, const JobOutline& job) {
  std::vector<ReclaimablePod> pods;
  bool has_changed = false;
  for (std::size_t index = 0; index < workload.spec.pod_sets.size(); ++index) {
    const auto& pod_set = workload.spec.pod_sets[index];
    // A prebuilt Workload may name its pod sets differently.
    const auto* told = named(job.reclaimable, index < job.pod_sets.size() ? job.pod_sets[index].name : "");
    const auto shown = pod_set.count - workload.pods_needed(pod_set);
    // A dispatched job starts anew in each attempt, but its status still counts what the earlier ones did.
    const bool is_stale =
        job.dispatched && (workload.status.eviction_count() > 0 || !workload.status.reserved());
    auto done = told && !is_stale ? told->count : 0;
    // A partially admitted job counts from its reduced size, so add the Pods that it never got.
    if (done > 0 && pod_set.min_count && job.pod_sets[index].min_count)
      done += std::max(pod_set.count - job.pod_sets[index].count, 0);
    done = std::max(std::min(done, pod_set.count), workload.status.reserved() ? shown : 0);
    has_changed = has_changed || done != shown;
    if (done > 0) pods.push_back({pod_set.name, done});
  }
  return has_changed ? std::optional(Reclaim{Basis::of(workload), std::move(pods)}) : std::nullopt;
}

}  // namespace

JobStep lacking(std::string_view kind, const std::string& name) {
  return {.notice = {{fmt::format("{}NotFound", kind), fmt::format("Waiting for {} {} to exist", kind, name),
                      true}},
          .lacks_input = true};
}

JobStep create_workload(const JobOutline& job, const JobContext& context,
                        const std::function<void(Workload&)>& adapt) {
  const auto priority = priority_of(job, context.inputs);
  if (!priority.value) return lacking(priority.source->kind, priority.source->name);
  auto workload = workload_for(job, priority, context.configuration);
  if (adapt) adapt(workload);
  const Notice notice{"CreatedWorkload", "Created Workload: " + workload.metadata.key().text()};
  return {.edit = Create<Workload>{std::move(workload)}, .notice = notice};
}

bool may_adopt(const Metadata& job, const Workload& workload) {
  return !is_copy(job) ||
         value_of(job.labels, names::origin_label) == value_of(workload.metadata.labels, names::origin_label);
}

JobStep adopt(const Workload& workload, const JobOutline& job) {
  auto owners = workload.metadata.owner_references;
  owners.push_back(controlled_by(job.api_version, job.kind(), job.metadata()));
  return {Patch{workload, SetOwners{std::move(owners), job.metadata().uid}}};
}

bool has_in_use_finalizer(const Workload& workload) {
  return contains(workload.metadata.finalizers, names::in_use_finalizer);
}

bool is_on_worker(const Workload& workload) {
  return workload.status.reserved() && !workload.status.finished() && !workload.status.cluster_name.empty();
}

JobStep remove_finalizer(Workload workload) {
  if (!has_in_use_finalizer(workload)) return {};
  JobStep step;
  if (!workload.status.finished())
    step.if_refused = {End{Basis::of(workload), "WorkloadDeleted", "The workload is deleted"}};
  std::erase(workload.metadata.finalizers, names::in_use_finalizer);
  step.edit = SetFinalizers<Workload>{std::move(workload)};
  return step;
}

JobStep discard_workload(const Workload& workload, const std::string& why) {
  return {.edit = Delete<Workload>{workload},
          .notice = {{"DeletedWorkload", why}},
          .if_refused = {End{Basis::of(workload), "OutOfSync", why}}};
}

JobStep end(const Workload& workload, std::string reason, std::string message) {
  return {.reports = {End{Basis::of(workload), std::move(reason), std::move(message)}}};
}

JobStep retire_orphan(const Workload& workload) {
  if (workload.status.finished() || workload.metadata.deletion_timestamp) return remove_finalizer(workload);
  // A manager that runs Kueue takes any finished copy for the end of its job, also one that it is just
  // removing.
  if (is_copy(workload.metadata)) return {Delete<Workload>{workload}};
  return end(workload, "OwnerNotFound", "The workload's job no longer exists");
}

JobStep report_progress(const Workload& workload, const JobOutline& job, const JobContext& context) {
  const auto wanted = value_of(job.metadata().labels, names::priority_class_label);
  const bool missing = !wanted.empty() && !context.inputs.workload_priority_classes.contains({.name = wanted});
  auto step = missing ? lacking(WorkloadPriorityClass::kind, wanted) : JobStep{};
  const auto& status = workload.status;
  if (auto reclaim = job.obstacle ? std::nullopt : reclaim_for(workload, job))
    step.reports.emplace_back(std::move(*reclaim));
  const bool ready = !job.suspended && job.ready;
  if (context.configuration.wait_for_pods_ready && status.admitted() && !job.obstacle &&
      ready != holds(status.conditions, names::pods_ready)) {
    step.reports.emplace_back(Ready{Basis::of(workload), ready});
  }
  return step;
}

std::optional<JobStep> prepare(PodTemplateSpec& pods, const Workload& workload, const std::string& pod_set,
                               std::int32_t index_offset, const JobInputs& inputs) {
  const auto& assignment = *named(workload.status.admission->pod_set_assignments, pod_set);
  const auto of_flavors = flavor_updates(assignment, inputs.flavors);
  if (!of_flavors) return JobStep{.lacks_input = true};
  if (auto clash = inject(pods, workload, pod_set, *of_flavors))
    return end(workload, "FailedToStart", std::move(*clash));
  // An empty pod set has no placement. But an elastic job's template also makes the Pods of its later slices.
  const auto has_topology = [&](const PodSetUpdate& flavor) {
    return !inputs.flavors.at({.name = flavor.name})->spec.topology_name.empty();
  };
  if (is_elastic(workload.metadata) && assignment.count == 0 && std::ranges::any_of(*of_flavors, has_topology))
    gate_for_placement(pods);
  if (index_offset != 0 && assignment.topology_assignment)
    pods.metadata.annotations[names::index_offset_annotation] = std::to_string(index_offset);
  return std::nullopt;
}

}  // namespace oncue
