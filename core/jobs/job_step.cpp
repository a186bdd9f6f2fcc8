#include "core/jobs/job_step.hpp"

#include <fmt/core.h>

#include "core/jobs/injection.hpp"
#include "core/model/lookup.hpp"

namespace oncue {
namespace {

bool is_guarded(const Workload& workload) {
  return contains(workload.metadata.finalizers, names::in_use_finalizer);
}

JobStep let_go(Workload workload) {
  if (!is_guarded(workload)) return {};
  std::erase(workload.metadata.finalizers, names::in_use_finalizer);
  return {SetFinalizers<Workload>{std::move(workload)}};
}

JobStep end(const Workload& workload, std::string reason, std::string message) {
  return {.reports = {End{Basis::of(workload), std::move(reason), std::move(message)}}};
}

JobStep retire_orphan(const Workload& workload) {
  if (workload.status.finished() || workload.metadata.deletion_timestamp) return let_go(workload);
  return end(workload, "OwnerNotFound", "The workload's Job no longer exists");
}

void resize(Job& job, std::int32_t count) {
  if (!min_parallelism(job) || job.spec.pod_count() == count) return;
  job.spec.parallelism = count;
  if (completions_follow_parallelism(job)) job.spec.completions = count;
}

class JobRules {
 public:
  JobRules(const Job& job, const JobInputs& inputs, const Configuration& configuration, Time now)
      : job_(job),
        inputs_(inputs),
        configuration_(configuration),
        now_(now),
        prebuilt_(prebuilt_workload_name(job)) {}

  JobStep without_workload() const {
    if (job_.status.ending() || !needs_admission(job_, configuration_)) return {};
    const auto home = value_of(inputs_.namespaces, Key{.name = job_.metadata.namespace_});
    if (!home || !manages_namespace(home->metadata.labels, configuration_)) return {.lacks_input = true};
    if (!job_.spec.suspend) return suspend("It has no Workload");
    if (job_.status.active > 0) return {};
    if (!prebuilt_.empty()) return lacking(Workload::kind, prebuilt_);
    const auto priority = priority_of(job_, inputs_);
    if (!priority.value) return lacking(priority.source->kind, priority.source->name);
    auto workload = workload_for(job_, priority, configuration_);
    const Notice notice{"CreatedWorkload", "Created Workload: " + workload.metadata.key().text()};
    return {.edit = Create<Workload>{std::move(workload)}, .notice = notice};
  }

  JobStep adopt(Workload workload) const {
    workload.metadata.owner_references.push_back(controlled_by(job_api_version, Job::kind, job_.metadata));
    workload.metadata.labels[names::job_uid_label] = job_.metadata.uid;
    if (!is_guarded(workload)) workload.metadata.finalizers.emplace_back(names::in_use_finalizer);
    return {Update<Workload>{std::move(workload)}};
  }

  JobStep with(const Workload& workload) const {
    const auto& status = workload.status;
    if (const auto* ending = job_.status.ending()) {
      if (status.finished() || workload.metadata.deletion_timestamp) return let_go(workload);
      return end(workload, ending->type == "Complete" ? "Succeeded" : "Failed", ending->message);
    }
    if (status.finished()) return once_stopped(workload, "Its Workload has finished", let_go(workload));
    if (workload.metadata.deletion_timestamp)
      return once_stopped(workload, "Its Workload is deleted", let_go(workload));
    if (!describes(workload, job_) || !needs_admission(job_, configuration_)) return replace(workload);
    if (auto step = follow_priority_and_gates(workload); step.edit) return step;
    if (status.reserved() && status.evicted()) {
      return once_stopped(workload, if_true(status.conditions, names::evicted)->message,
                          {.reports = {Stopped{Basis::of(workload)}}});
    }
    auto step = status.admitted() ? run(workload)
                                  : once_stopped(workload, "Not admitted by cluster queue", expire(workload));
    if (!step.edit) report_progress(workload, step);
    return step;
  }

  /// A Workload that does not describe the Job is edited if it holds no quota, and else makes way for another.
  JobStep replace(const Workload& workload) const {
    const std::string why = "Its Workload no longer matches it";
    if (!prebuilt_.empty() && prebuilt_ == workload.metadata.name) {
      return once_stopped(workload, why,
                          end(workload, "OutOfSync", "The prebuilt workload does not match its Job"));
    }
    if (workload.status.reserved() || !prebuilt_.empty() || !needs_admission(job_, configuration_)) {
      return once_stopped(workload, why,
                          {.edit = Delete<Workload>{workload}, .notice = {{"DeletedWorkload", why}}});
    }
    auto next = workload;
    next.spec.queue_name = queue_name(job_);
    next.spec.pod_sets = {pod_set_of(job_)};
    next.spec.maximum_execution_time_seconds = time_limit(job_);
    return once_stopped(workload, why,
                        {.edit = Update<Workload>{std::move(next)}, .notice = {{"UpdatedWorkload", why}}});
  }

 private:
  static JobStep lacking(std::string_view kind, const std::string& name) {
    return {.notice = {{fmt::format("{}NotFound", kind), fmt::format("Waiting for {} {} to exist", kind, name),
                        true}},
            .lacks_input = true};
  }

  JobStep suspend(const std::string& why) const {
    auto next = job_;
    next.spec.suspend = true;
    return {.edit = Update<Job>{std::move(next)}, .notice = {{"Stopped", why}}};
  }

  /// Kubernetes lets a Job's template change only while it is suspended and has no start time.
  JobStep edit_template(Job next, std::optional<Notice> notice = {}) const {
    if (!job_.status.start_time || next.spec.template_ == job_.spec.template_) {
      return {.edit = Update<Job>{std::move(next)}, .notice = std::move(notice)};
    }
    next = job_;
    next.status.start_time.reset();
    return {SetStatus<Job>{std::move(next)}};
  }

  /// Suspends the Job, restores it and waits for its pods to go, a step at a time. Then comes `then`.
  JobStep once_stopped(const Workload& workload, const std::string& why, JobStep then) const {
    if (!job_.spec.suspend) return suspend(why);
    if (is_injected(job_.spec.template_)) {
      auto next = job_;
      restore(next.spec.template_, workload.spec.pod_sets.front().template_);
      resize(next, workload.spec.pod_sets.front().count);
      return edit_template(std::move(next));
    }
    return job_.status.active > 0 && workload.status.reserved() ? JobStep{} : std::move(then);
  }

  JobStep run(const Workload& workload) const {
    if (!job_.spec.suspend)
      return is_injected(job_.spec.template_) ? JobStep{} : suspend("It was resumed by hand");
    const auto& pod_set = workload.spec.pod_sets.front();
    const auto& admission = *workload.status.admission;
    const auto& assignment = admission.pod_set_assignments.front();
    const auto of_flavors = flavor_updates(assignment, inputs_.flavors);
    if (!of_flavors) return {.lacks_input = true};
    auto next = job_;
    if (is_injected(next.spec.template_)) restore(next.spec.template_, pod_set.template_);
    if (auto clash = inject(next.spec.template_, workload, pod_set.name, *of_flavors)) {
      return end(workload, "FailedToStart", std::move(*clash));
    }
    resize(next, assignment.count.value_or(pod_set.count));
    next.spec.suspend = false;
    return edit_template(std::move(next), {{"Started", "Admitted by clusterQueue " + admission.cluster_queue}});
  }

  JobStep follow_priority_and_gates(const Workload& workload) const {
    const auto gates = value_of(job_.metadata.annotations, names::gated_by_annotation);
    const bool regate = gates != value_of(workload.metadata.annotations, names::gated_by_annotation);
    const auto wanted = value_of(job_.metadata.labels, names::priority_class_label);
    const auto& source = workload.spec.priority_class_ref;
    const bool has_class = source && source->kind == WorkloadPriorityClass::kind;
    const bool reclass = !wanted.empty() && (has_class ? source->name != wanted : !workload.status.reserved());
    const auto priority = reclass ? priority_of(job_, inputs_) : Priority{};
    if (!regate && !priority.value) return {};
    auto next = workload;
    next.metadata.annotations.erase(names::gated_by_annotation);
    if (!gates.empty()) next.metadata.annotations[names::gated_by_annotation] = gates;
    if (priority.value) {
      next.spec.priority_class_ref = priority.source;
      next.spec.priority = priority.value;
    }
    return {Update<Workload>{std::move(next)}};
  }

  void report_progress(const Workload& workload, JobStep& step) const {
    const auto& status = workload.status;
    const auto& pod_set = workload.spec.pod_sets.front();
    const auto shown = pod_set.count - workload.pods_needed(pod_set);
    const auto done = std::min(reclaimable_pods(job_), pod_set.count);
    if (done > shown || (done < shown && !status.reserved())) {
      Reclaim reclaim{Basis::of(workload)};
      if (done > 0) reclaim.pods.push_back({pod_set.name, done});
      step.reports.emplace_back(std::move(reclaim));
    }
    const bool ready = !job_.spec.suspend && pods_are_ready(job_);
    if (configuration_.wait_for_pods_ready && status.admitted() &&
        ready != holds(status.conditions, names::pods_ready)) {
      step.reports.emplace_back(Ready{Basis::of(workload), ready});
    }
    const auto wanted = value_of(job_.metadata.labels, names::priority_class_label);
    if (!wanted.empty() && !inputs_.workload_priority_classes.contains({.name = wanted}))
      step.lacks_input = true;
    if (prebuilt_.empty() && workload.spec.queue_name != queue_name(job_)) {
      step.notice = {
          "QueueNotChanged",
          fmt::format("A Job that was evicted or admitted stays in {}; delete Workload {} to move it",
                      workload.spec.queue_name, workload.metadata.name),
          true};
    }
  }

  /// Retention of a Job that oncue, and not its user, deactivated.
  JobStep expire(const Workload& workload) const {
    const auto kept_for = configuration_.object_retention_policies.workloads.after_deactivated_by_kueue;
    const auto* eviction = if_true(workload.status.conditions, names::evicted);
    if (!kept_for || workload.spec.active || !eviction || !eviction->reason.starts_with("DeactivatedDueTo"))
      return {};
    const auto due = eviction->last_transition_time + *kept_for;
    if (due > now_) return {.review_at = due};
    return {.edit = Delete<Job>{job_}, .notice = {{"Deleted", "Deleted after its time as a deactivated job"}}};
  }

  const Job& job_;
  const JobInputs& inputs_;
  const Configuration& configuration_;
  Time now_;
  std::string prebuilt_;
};

}  // namespace

JobStep next_job_step(const Job* job, const std::vector<Ref<Workload>>& workloads, const JobInputs& inputs,
                      const Configuration& configuration, Time now) {
  if (job && job->metadata.deletion_timestamp) job = nullptr;
  const auto prebuilt = job ? prebuilt_workload_name(*job) : "";
  const Workload* own = nullptr;
  for (const auto& workload : workloads) {
    const auto* owner = workload->metadata.controller();
    const bool wanted = workload->metadata.name == prebuilt;
    if (job && owner && owner->uid == job->metadata.uid) {
      if (!own || !wanted) own = workload.get();
    } else if (wanted && !owner) {
      return JobRules(*job, inputs, configuration, now).adopt(*workload);
    } else if (auto step = wanted ? JobStep{} : retire_orphan(*workload); step.edit || !step.reports.empty()) {
      return step;
    }
  }
  if (!job) return {};
  const JobRules rules(*job, inputs, configuration, now);
  if (!own) return rules.without_workload();
  const bool superseded =
      !prebuilt.empty() && own->metadata.name != prebuilt && !own->metadata.deletion_timestamp;
  return superseded ? rules.replace(*own) : rules.with(*own);
}

}  // namespace oncue
