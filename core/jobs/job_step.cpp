#include "core/jobs/job_step.hpp"

#include <fmt/core.h>

#include "core/jobs/injection.hpp"
#include "core/model/lookup.hpp"

namespace oncue {
namespace {

bool has_injection(const PodSet& pod_set) { return is_injected(pod_set.template_); }

class JobRules {
 public:
  JobRules(const JobOutline& job, const JobContext& context)
      : job_(job), context_(context), prebuilt_(prebuilt_workload_name(job.metadata())) {}

  JobStep without_workload() const {
    if (job_.ending || !job_.queued) return {};
    if (!context_.inputs.manages(job_.metadata().namespace_, context_.configuration))
      return {.lacks_input = true};
    if (!job_.suspended) return suspend("It has no Workload");
    if (job_.active) return {};
    if (job_.obstacle) return obstructed();
    return prebuilt_.empty() ? create_workload(job_, context_) : lacking(Workload::kind, prebuilt_);
  }

  JobStep with(const Workload& workload) const {
    const auto& status = workload.status;
    if (job_.ending) {
      if (status.finished() || workload.metadata.deletion_timestamp) return let_go(workload);
      return end(workload, job_.ending->reason, job_.ending->message);
    }
    if (status.finished()) return once_stopped(workload, "Its Workload has finished", let_go(workload));
    if (workload.metadata.deletion_timestamp)
      return once_stopped(workload, "Its Workload is deleted", let_go(workload));
    if (!job_.queued || (!job_.obstacle && !describes(workload, job_))) return replace(workload);
    if (auto next = with_priority_and_gates(workload, job_, context_.inputs))
      return {Update<Workload>{std::move(*next)}};
    if (status.reserved() && status.evicted()) {
      return once_stopped(workload, if_true(status.conditions, names::evicted)->message,
                          {.reports = {Stopped{Basis::of(workload)}}});
    }
    auto step = status.admitted() ? run(workload)
                                  : once_stopped(workload, "Not admitted by cluster queue", expire(workload));
    if (!step.edit) add_progress(workload, step);
    return step;
  }

  /// A Workload that does not describe the job is edited if it holds no quota, and else makes way for another.
  JobStep replace(const Workload& workload) const {
    const std::string why = "Its Workload no longer matches it";
    if (!prebuilt_.empty() && prebuilt_ == workload.metadata.name) {
      return once_stopped(workload, why,
                          end(workload, "OutOfSync", "The prebuilt workload does not match its job"));
    }
    if (workload.status.reserved() || !prebuilt_.empty() || !job_.queued) {
      return once_stopped(workload, why,
                          {.edit = Delete<Workload>{workload}, .notice = {{"DeletedWorkload", why}}});
    }
    return once_stopped(
        workload, why,
        {.edit = Update<Workload>{redescribed(workload, job_)}, .notice = {{"UpdatedWorkload", why}}});
  }

 private:
  JobStep obstructed() const { return {.notice = job_.obstacle, .lacks_input = true}; }

  JobStep suspend(const std::string& why) const {
    return {.edit = job_.revised(true, job_.pod_sets), .notice = {{"Stopped", why}}};
  }

  /// The pod sets as they were before admission. A prebuilt Workload may have other names for them.
  std::vector<PodSet> restored(const Workload& workload) const {
    auto pod_sets = job_.pod_sets;
    const auto& records = workload.spec.pod_sets;
    for (std::size_t index = 0; index < pod_sets.size(); ++index) {
      auto& pod_set = pod_sets[index];
      if (!has_injection(pod_set)) continue;
      const auto* record =
          prebuilt_.empty() || index >= records.size() ? named(records, pod_set.name) : &records[index];
      restore(pod_set.template_, record ? record->template_ : as_recorded(pod_set.template_));
      if (record && pod_set.min_count) pod_set.count = record->count;
    }
    return pod_sets;
  }

  /// Suspends the job, restores it and waits for its pods to go, a step at a time. Then comes `then`.
  JobStep once_stopped(const Workload& workload, const std::string& why, JobStep then) const {
    if (!job_.suspended) return suspend(why);
    if (std::ranges::any_of(job_.pod_sets, has_injection))
      return job_.edit_when_idle && job_.active ? JobStep{} : JobStep{job_.revised(true, restored(workload))};
    return job_.active && workload.status.reserved() ? JobStep{} : std::move(then);
  }

  JobStep run(const Workload& workload) const {
    if (job_.obstacle) return obstructed();
    if (!job_.suspended)
      return std::ranges::all_of(job_.pod_sets, has_injection) ? JobStep{} : suspend("It was resumed by hand");
    const auto& admission = *workload.status.admission;
    auto pod_sets = restored(workload);
    for (std::size_t index = 0; index < pod_sets.size(); ++index) {
      auto& pod_set = pod_sets[index];
      const auto& record = workload.spec.pod_sets[index];
      if (auto instead = prepare(pod_set.template_, workload, record.name,
                                 value_of(job_.index_offsets, pod_set.name), context_.inputs))
        return std::move(*instead);
      if (pod_set.min_count)
        pod_set.count = named(admission.pod_set_assignments, record.name)->count.value_or(record.count);
    }
    if (job_.edit_when_idle && !std::ranges::all_of(job_.pod_sets, has_injection))
      return {job_.revised(true, pod_sets)};
    JobStep step{job_.revised(false, pod_sets)};
    if (step.edit->edit().verb == Verb::Update)
      step.notice = {"Started", "Admitted by clusterQueue " + admission.cluster_queue};
    return step;
  }

  void add_progress(const Workload& workload, JobStep& step) const {
    auto progress = report_progress(workload, job_, context_);
    std::ranges::move(progress.reports, std::back_inserter(step.reports));
    step.lacks_input = step.lacks_input || progress.lacks_input;
    if (prebuilt_.empty() && workload.spec.queue_name != queue_name(job_.metadata())) {
      step.notice = {
          "QueueNotChanged",
          fmt::format("A job that was evicted or admitted stays in {}; delete Workload {} to move it",
                      workload.spec.queue_name, workload.metadata.name),
          true};
    }
  }

  /// Retention of a job that oncue, and not its user, deactivated.
  JobStep expire(const Workload& workload) const {
    const auto kept_for = context_.configuration.object_retention_policies.workloads.after_deactivated_by_kueue;
    const auto* eviction = if_true(workload.status.conditions, names::evicted);
    if (!kept_for || workload.spec.active || !eviction || !eviction->reason.starts_with("DeactivatedDueTo"))
      return {};
    const auto due = eviction->last_transition_time + *kept_for;
    if (due > context_.now) return {.review_at = due};
    const Change job{job_.object};
    return {.edit = job.as<Job>() ? JobControllerEdit(Delete<Job>{*job.as<Job>()})
                                  : JobControllerEdit(Delete<OtherObject>{*job.as<OtherObject>()}),
            .notice = {{"Deleted", "Deleted after its time as a deactivated job"}}};
  }

  const JobOutline& job_;
  const JobContext& context_;
  std::string prebuilt_;
};

}  // namespace

JobStep next_job_step(const JobOutline* job, const Workloads& workloads, const JobContext& context) {
  if (job && job->metadata().deletion_timestamp) job = nullptr;
  const auto prebuilt = job ? prebuilt_workload_name(job->metadata()) : "";
  const Workload* own = nullptr;
  for (const auto& workload : workloads) {
    const auto* owner = workload->metadata.controller();
    const bool wanted = job && workload->metadata.name == prebuilt;
    if (job && owner && owner->uid == job->metadata().uid) {
      if (!own || !wanted) own = workload.get();
    } else if (wanted && !owner) {
      return adopt(*workload, *job);
    } else if (auto step = wanted ? JobStep{} : retire_orphan(*workload); step.edit || !step.reports.empty()) {
      return step;
    }
  }
  if (!job) return {};
  const JobRules rules(*job, context);
  if (!own) return rules.without_workload();
  const bool superseded =
      !prebuilt.empty() && own->metadata.name != prebuilt && !own->metadata.deletion_timestamp;
  return superseded ? rules.replace(*own) : rules.with(*own);
}

}  // namespace oncue
