#include "core/jobs/job_outline.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/topology/annotations.hpp"

namespace oncue {
namespace {

JobControllerEdit revised(const Job& job, bool suspend, const PodSet& wanted) {
  // Kubernetes lets a Job's template change only while it is suspended and has no start time.
  if (job.status.start_time && wanted.template_ != job.spec.template_) {
    auto next = job;
    next.status.start_time.reset();
    return SetStatus<Job>{std::move(next)};
  }
  const auto& [metadata, pod, verbatim] = wanted.template_;
  SetSuspension fields{suspend,           job.spec.parallelism, job.spec.completions, metadata,
                       pod.node_selector, pod.tolerations,      pod.scheduling_gates};
  if (min_parallelism(job) && job.spec.pod_count() != wanted.count) {
    fields.parallelism = wanted.count;
    if (completions_follow_parallelism(job)) fields.completions = wanted.count;
  }
  return Patch{job, std::move(fields)};
}

}  // namespace

bool JobOutline::can_shrink(const std::string& pod_set) const {
  return !contains(fixed_size, pod_set) && !contains(indivisible, pod_set);
}

JobOutline outline_of(const Ref<Job>& job, const Configuration& configuration) {
  const auto& pods = job->spec.template_;
  // A Job keeps its own size while a preemptor has its `parallelism` lowered.
  std::optional<Job> restored;
  if (const auto wanted = wanted_parallelism(*job); wanted != job->spec.parallelism)
    restored.emplace(*job).spec.parallelism = wanted;
  const auto& whole = restored ? *restored : *job;
  JobOutline outline{.api_version = job_api_version,
                     .object = job,
                     .active_deadline = job->spec.active_deadline_seconds,
                     .queued = needs_admission(*job, configuration),
                     .suspended = job->spec.suspend,
                     .active = may_have_pods(*job),
                     .ready = pods_are_ready(*job),
                     .reclaimable = {{main_pod_set, reclaimable_pods(whole)}},
                     .fixed_while_running = true,
                     .elastic = is_elastic(job->metadata),
                     .dispatched = job->spec.managed_by == names::multikueue_controller,
                     .revised = [job](bool suspend, const std::vector<PodSet>& wanted) {
                       return revised(*job, suspend, wanted.front());
                     }};
  outline.pod_sets.push_back(
      {main_pod_set, whole.spec.pod_count(), min_parallelism(*job), pods,
       topology_request(pods.metadata.annotations, {.pod_index_label = names::job_index_label})});
  // Once a Pod of a work queue has succeeded, the Job controller no longer acts on `parallelism`.
  if (!job->spec.completions && job->status.succeeded > 0) outline.indivisible = {main_pod_set};
  if (const auto* ending = job->status.ending())
    outline.ending = {true, ending->type == "Complete" ? "Succeeded" : "Failed", ending->message};
  return outline;
}

}  // namespace oncue
