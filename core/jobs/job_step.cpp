#include "core/jobs/job_step.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/injection.hpp"
#include "core/jobs/job_templates.hpp"
#include "core/jobs/pod_costs.hpp"
#include "core/jobs/recorded_containers.hpp"
#include "core/jobs/resizing.hpp"
#include "core/model/multikueue.hpp"
#include "core/topology/host_ports.hpp"

namespace oncue {
namespace {

bool has_injection(const PodSet& pod_set) { return is_injected(pod_set.template_); }

/// Whether the `nodeLabels` of the Workload's flavors may have changed since its admission.
bool has_edited_flavor(const Workload& workload, const JobInputs& inputs) {
  return std::ranges::any_of(workload.status.admission->pod_set_assignments, [&](const auto& assignment) {
    return std::ranges::any_of(assignment.flavors, [&](const auto& entry) {
      const auto flavor = value_of(inputs.flavors, Key{.name = entry.second});
      return !flavor || flavor->metadata.generation > 1;
    });
  });
}

class JobRules {
 public:
  /// `first` is the first slice of an elastic job.
  JobRules(const JobOutline& job, Pods pods, const JobMemory& memory, const JobContext& context, PodPlan& plan,
           const Workload* first = nullptr)
      : job_(job),
        pods_(std::move(pods)),
        memory_(memory),
        context_(context),
        plan_(plan),
        prebuilt_(prebuilt_workload_name(job.metadata())),
        first_(first) {}

  /// `finished` are the earlier slices of an elastic job.
  JobStep without_workload(const Workloads& finished = {}) const {
    if (job_.ending || !job_.queued) return {};
    if (!context_.inputs.manages(job_.metadata().namespace_, context_.configuration))
      return {.lacks_input = true};
    if (!job_.suspended) return suspend("It has no Workload");
    if (!has_stopped()) return {};
    if (job_.obstacle) return obstructed();
    if (!prebuilt_.empty()) return lacking(Workload::kind, prebuilt_);
    return job_.elastic ? create_slice(job_, nullptr, finished, context_) : create_workload(job_, context_);
  }

  /// Whether the job goes on with the quota that the Workload holds.
  bool keeps(const Workload& workload) const {
    return !job_.ending && !workload.metadata.deletion_timestamp && !workload.status.evicted() &&
           is_described_by(workload);
  }

  JobStep with(const Workload& workload) const {
    const auto& status = workload.status;
    if (job_.ending) {
      if (!leftovers_have_gone(workload, job_.metadata().uid, memory_, pods_, context_, plan_)) return {};
      if (status.finished() || workload.metadata.deletion_timestamp) return remove_finalizer(workload);
      return end(workload, job_.ending->reason, job_.ending->message);
    }
    if (status.finished())
      return once_stopped(workload, "Its Workload has finished", remove_finalizer(workload));
    if (workload.metadata.deletion_timestamp)
      return once_stopped(workload, "Its Workload is deleted", remove_finalizer(workload));
    if (!is_described_by(workload)) return replace(workload);
    if (auto edit = follow_class_and_gates(workload, job_, context_.inputs)) plan_.add({std::move(edit)});
    plan_.add(charge_extra_usage(workload, pods_, context_));
    if (auto edit = follow_active_deadline(workload, job_)) plan_.add({std::move(edit)});
    if (auto edit = follow_min_pods(workload, job_)) plan_.add({std::move(edit)});
    plan_.pass_on_notice(workload, without_gated(pods_));
    if (status.reserved() && status.evicted()) {
      return once_stopped(workload, if_true(status.conditions, names::evicted)->message, release(workload));
    }
    auto step = status.admitted() ? run(workload)
                                  : once_stopped(workload, "Not admitted by cluster queue", expire(workload));
    if (!step.edit) plan_.add(report_progress(workload, job_, context_));
    return step;
  }

  /// A job that names a prebuilt slice goes on with the one before, for as long as that holds quota.
  JobStep with_slice(const Workload& slice) const {
    const bool is_unwanted = !prebuilt_.empty() && slice.metadata.name != prebuilt_ &&
                             !slice.status.reserved() && !slice.status.finished() &&
                             !slice.metadata.deletion_timestamp;
    return is_unwanted ? replace(slice) : with(slice);
  }

  /// Handles a Workload that no longer matches the job: updates it if it holds no quota, and otherwise deletes
  /// it so that a new one is created.
  JobStep replace(const Workload& workload) const {
    const std::string why = "Its Workload no longer matches it";
    if (!prebuilt_.empty() && prebuilt_ == workload.metadata.name) {
      return once_stopped(workload, why,
                          end(workload, "OutOfSync", "The prebuilt workload does not match its job"));
    }
    // Deleting the Workload before the Pods are gone tells the scheduler that its quota will soon be free, so
    // that no other workload is preempted needlessly.
    if (workload.status.reserved() && has_in_use_finalizer(workload) && job_.suspended && !has_stopped())
      return {.edit = Delete<Workload>{workload}, .notice = discard_workload(workload, why).notice};
    if (workload.status.reserved() || !prebuilt_.empty() || !job_.queued)
      return once_stopped(workload, why, discard_workload(workload, why));
    return once_stopped(workload, why,
                        {.edit = Patch{workload, description_of(job_, context_.configuration)},
                         .notice = {{"UpdatedWorkload", why}}});
  }

 private:
  bool is_described_by(const Workload& workload) const {
    // An evicted slice is brought up to date once its quota is released.
    const bool is_leaving = job_.elastic && workload.status.reserved() && workload.status.evicted();
    return job_.queued && (job_.obstacle || is_leaving || describes(workload, job_, context_));
  }

  JobStep obstructed() const { return {.notice = job_.obstacle, .lacks_input = true}; }

  JobStep suspend(const std::string& why) const {
    return {.edit = job_.revised(true, job_.pod_sets), .notice = {{"Stopped", why}}};
  }

  bool has_stopped() const { return pods_have_gone(job_, memory_, pods_, context_, plan_); }

  bool may_write_templates() const {
    return memory_.unwritable_at != job_.metadata().generation && !(job_.edit_when_idle && job_.active);
  }

  /// Suspends the job, restores its templates and waits for its Pods to go, one step for each reconcile.
  /// Returns `then` once all that is done.
  JobStep once_stopped(const Workload& workload, const std::string& why, JobStep then) const {
    if (!job_.suspended) return suspend(why);
    const auto original = restored_pod_sets(job_, original_of(job_, workload, first_), context_);
    const bool restored = original == job_.pod_sets;
    if ((workload.status.reserved() || !restored) && !has_stopped()) then = {};
    // Only this Workload says on which worker the job may still run.
    if (workload.metadata.deletion_timestamp && is_on_worker(workload)) then = {};
    if (restored || !may_write_templates()) return then;
    std::ranges::move(then.reports, std::back_inserter(then.if_refused));
    return {.edit = job_.revised(true, original), .if_refused = std::move(then.if_refused)};
  }

  /// Ends an eviction. A Workload with Kueue's reading of the job first gets oncue's, or it would be queued
  /// again for less than its Pods request.
  JobStep release(const Workload& workload) const {
    const Stopped stopped{Basis::of(workload)};
    auto edit = job_.pod_sets_in_kueue.empty() ? std::nullopt : follow_containers(workload, job_.pod_sets);
    return edit ? JobStep{.edit = std::move(edit), .if_refused = {stopped}} : JobStep{.reports = {stopped}};
  }

  JobStep run(const Workload& workload) const {
    if (job_.obstacle) return obstructed();
    if (job_.suspended) return start(workload);
    plan_.add({record_for_kueue(workload)});
    return keep_running(workload);
  }

  std::optional<JobControllerEdit> record_for_kueue(const Workload& workload) const {
    if (job_.pod_sets_in_kueue.empty()) return follow_containers(workload, job_.pod_sets);
    // The scheduler books room on Nodes by the Workload's containers, so those of a placed one must not shrink.
    const auto same_cost = [&](const PodSet& own, const PodSet& in_kueue) {
      return costs_the_same(own.template_.spec, in_kueue.template_.spec, workload.metadata.namespace_,
                            context_) &&
             host_ports(own.template_.spec) == host_ports(in_kueue.template_.spec);
    };
    if (workload.status.admission->has_topology() &&
        !std::ranges::equal(job_.pod_sets, job_.pod_sets_in_kueue, same_cost))
      return std::nullopt;
    return follow_containers(workload, job_.pod_sets_in_kueue);
  }

  JobStep start(const Workload& workload) const {
    // The user may have suspended the admitted job. New Pods must not run beside the old ones on the same
    // quota.
    if (!has_stopped()) return {};
    auto pod_sets = restored_pod_sets(job_, workload, context_);
    if (auto instead = inject_admission(pod_sets, job_, workload, context_)) return std::move(*instead);
    const bool prepare_first =
        job_.edit_when_idle && may_write_templates() && !std::ranges::all_of(job_.pod_sets, has_injection);
    JobStep step{.edit = job_.revised(prepare_first, pod_sets),
                 .if_refused = {StartRefused{Basis::of(workload)}}};
    if (!prepare_first && step.edit->edit().verb == Verb::Update)
      step.notice = {"Started", "Admitted by clusterQueue " + workload.status.admission->cluster_queue};
    return step;
  }

  /// The job still has its admitted footprint, so it is not stopped just because its templates have lost what
  /// admission added.
  JobStep keep_running(const Workload& workload) const {
    const bool marked = std::ranges::all_of(job_.pod_sets, has_injection);
    const bool flavors_moved = has_edited_flavor(workload, context_.inputs);
    if (marked && (job_.fixed_while_running || flavors_moved)) return {};
    auto mended = job_.pod_sets;
    // What a later slice's checks add goes to the new Pods, and may differ from what the template has.
    std::optional<Workload> unchecked;
    if (marked && predecessor_of(workload)) unchecked.emplace(workload).status.admission_checks.clear();
    if (const auto instead = inject_admission(mended, job_, unchecked ? *unchecked : workload, context_)) {
      // The templates conflict with the admission, as when the user has selected another flavor's Nodes.
      return instead->lacks_input || flavors_moved ? JobStep{} : replace(workload);
    }
    if (job_.fixed_while_running) {
      const auto spec = [](const PodSet& each) -> const PodSpec& { return each.template_.spec; };
      const bool placed = std::ranges::equal(mended, job_.pod_sets, {}, spec, spec);
      return placed ? JobStep{} : suspend("It was resumed by hand");
    }
    for (std::size_t index = 0; index < mended.size(); ++index)
      omit_optional_marks(mended[index].template_, job_.pod_sets[index].template_);
    if (mended == job_.pod_sets || job_.edit_when_idle || !may_write_templates()) return {};
    return {.edit = job_.revised(false, mended), .optional = true};
  }

  /// Applies the retention policy `afterDeactivatedByKueue`: deletes a job that oncue, not its user,
  /// deactivated.
  JobStep expire(const Workload& workload) const {
    const auto kept_for = context_.configuration.object_retention_policies.workloads.after_deactivated_by_kueue;
    const auto* eviction = if_true(workload.status.conditions, names::evicted);
    if (!kept_for || workload.spec.active || !eviction || !eviction->reason.starts_with("DeactivatedDueTo"))
      return {};
    const auto due = eviction->last_transition_time + *kept_for;
    if (due > context_.now) return {.reconcile_at = due};
    const Change job{job_.object};
    return {.edit = job.as<Job>() ? JobControllerEdit(Delete<Job>{*job.as<Job>()})
                                  : JobControllerEdit(Delete<OtherObject>{*job.as<OtherObject>()}),
            .notice = {{"Deleted", "Deleted after its time as a deactivated job"}}};
  }

  const JobOutline& job_;
  Pods pods_;
  const JobMemory& memory_;
  const JobContext& context_;
  PodPlan& plan_;
  std::string prebuilt_;
  const Workload* first_;
};

/// Chooses which of a job's Workloads to keep: the one that the job runs on, or else the one with the expected
/// name, or else one that holds quota.
const Workload* main_workload(const JobOutline& job, const Workloads& owned) {
  const auto prebuilt = prebuilt_workload_name(job.metadata());
  const auto claim = [&](const Ref<Workload>& workload) {
    const auto& name = workload->metadata.name;
    const auto names_it = [&](const PodSet& each) {
      return value_of(each.template_.metadata.annotations, names::workload_annotation) == name;
    };
    const auto& status = workload->status;
    const bool runs_on_it = !job.suspended && status.admitted() && !status.finished();
    return std::tuple(std::ranges::any_of(job.pod_sets, names_it), runs_on_it, name == prebuilt,
                      name == workload_name(job), status.reserved());
  };
  return owned.size() == 1 ? owned.front().get() : std::ranges::max(owned, {}, claim).get();
}

/// For a Workload that the job does not own: whether it is an earlier job's, and not one to adopt or wait for.
bool is_left_behind(const Workload& workload, const JobOutline& job) {
  const bool is_named = workload.metadata.name == prebuilt_workload_name(job.metadata());
  if (!is_copy(workload.metadata)) return !is_named;
  // A manager may create a job again while the copy that the earlier one owned is still there.
  const auto* owner = workload.metadata.controller();
  return owner && (!is_named || owner->name == job.metadata().name);
}

void retire_orphans(const Workloads& orphans, const ChildPods& children, const JobMemory& memory,
                    const JobContext& context, PodPlan& plan) {
  for (const auto& orphan : orphans) {
    const auto* owner = orphan->metadata.controller();
    if (leftovers_have_gone(*orphan, "", memory, children.of(*orphan, owner ? owner->uid : ""), context, plan))
      plan.add(retire_orphan(*orphan));
  }
}

void discard_spares(const Workloads& spares, const ChildPods& children, const JobContext& context,
                    PodPlan& plan) {
  for (const auto& spare : spares) {
    if (!spare->metadata.deletion_timestamp) {
      plan.add(discard_workload(*spare, "It has a second Workload, " + spare->metadata.name));
    } else if (leftovers_have_gone(*spare, "", {}, children.of(*spare, ""), context, plan)) {
      plan.add(remove_finalizer(*spare));
    }
  }
}

void plan_fixed_job(const JobOutline& job, Workloads owned, const ChildPods& children, JobMemory& memory,
                    const JobContext& context, PodPlan& plan) {
  const auto prebuilt = prebuilt_workload_name(job.metadata());
  const auto* own = owned.empty() ? nullptr : main_workload(job, owned);
  auto pods = own ? children.of(*own, job.metadata().uid) : children.of_job(job.metadata().uid);
  memory.update(&job, !pods.empty(), children.any_seen(), context.now);
  std::erase_if(owned, [&](const auto& each) { return each.get() == own || each->metadata.name == prebuilt; });
  discard_spares(owned, children, context, plan);
  const JobRules rules(job, std::move(pods), memory, context, plan);
  if (!own) {
    plan.add(rules.without_workload());
  } else if (!prebuilt.empty() && own->metadata.name != prebuilt && !own->metadata.deletion_timestamp) {
    plan.add(rules.replace(*own));
  } else {
    plan.add(rules.with(*own));
  }
}

/// A slice can be seen to be replaced before its successor is seen to be admitted. Returns until when that is
/// no reason to stop the job. An evicted slice gave up its quota, so its job stops at once.
std::optional<Time> replacement_due(const JobOutline& job, const Slices& slices) {
  constexpr std::chrono::minutes patience{1};
  const auto* previous = slices.previous;
  if (!previous || job.suspended || job.ending || slices.current->status.admitted() ||
      previous->status.evicted())
    return std::nullopt;
  const auto* ending = if_true(previous->status.conditions, names::finished);
  if (!ending || ending->reason != names::slice_replaced || slices.current->status.evicted())
    return std::nullopt;
  return ending->last_transition_time + patience;
}

/// Returns whether a slice is left that could yet be admitted.
bool drop_unneeded_slices(const JobOutline& job, const Slices& slices, bool needs_waiting, PodPlan& plan) {
  for (const auto& slice : slices.finished) {
    if (has_in_use_finalizer(*slice)) plan.add(remove_finalizer(*slice));
  }
  bool is_left = false;
  const auto drop = [&](const Workload& slice, const std::string& why) {
    if (slice.metadata.name == prebuilt_workload_name(job.metadata())) return;
    is_left = is_left || !slice.metadata.deletion_timestamp;
    const bool ends_with_job = job.ending && !slice.metadata.deletion_timestamp;
    plan.add(ends_with_job ? end(slice, job.ending->reason, job.ending->message)
                           : drop_slice(slice, why + slice.metadata.name));
  };
  for (const auto& slice : slices.spare) drop(*slice, "It has a second Workload, ");
  if (slices.waiting && !needs_waiting)
    drop(*slices.waiting, "It stops, and so does not need the larger Workload ");
  return is_left;
}

void plan_elastic_job(const JobOutline& job, const Workloads& owned, const ChildPods& children,
                      JobMemory& memory, const JobContext& context, PodPlan& plan) {
  const auto slices = Slices::of(job, owned);
  const auto* current = slices.current;
  const auto pods = current ? children.of(*current, job.metadata().uid) : children.of_job(job.metadata().uid);
  memory.update(&job, !pods.empty(), children.any_seen(), context.now);
  if (const auto due = replacement_due(job, slices); due > context.now) return plan.add({.reconcile_at = due});

  std::optional<Resizing> resizing;
  if (Resizing::applies(job, slices)) resizing.emplace(job, slices, pods, context, plan);
  const auto part = resizing ? resizing->admitted_part() : job;
  const JobRules rules(part, pods, memory, context, plan, slices.first);
  const bool goes_on = current && rules.keeps(*current);
  const bool has_rival = drop_unneeded_slices(job, slices, goes_on, plan);
  if (resizing && goes_on) resizing->plan_steps(owned);
  auto step = current ? rules.with_slice(*current) : rules.without_workload(owned);
  // Without its predecessor's quota a slice is an ordinary Workload, and could restart a deactivated job.
  if (has_rival)
    std::erase_if(step.reports,
                  [](const JobReport& report) { return std::holds_alternative<Stopped>(report); });
  plan.add(std::move(step));
  auto hold = resizing && goes_on ? resizing->hold_parallelism() : std::nullopt;
  plan.add(hold ? std::move(*hold) : restore_parallelism(job));
}

}  // namespace

std::vector<JobStep> next_job_steps(const JobOutline* job, const Workloads& workloads,
                                    const ChildPods& children, JobMemory& memory, const JobContext& context) {
  if (job && job->metadata().deletion_timestamp) job = nullptr;
  const auto uid = job ? job->metadata().uid : "";
  Workloads owned;
  Workloads orphans;
  for (const auto& workload : workloads) {
    const auto* owner = workload->metadata.controller();
    if (job && owner && owner->uid == uid) {
      owned.push_back(workload);
    } else if (!job || is_left_behind(*workload, *job)) {
      orphans.push_back(workload);
    } else if (!owner && may_adopt(job->metadata(), *workload)) {
      return {adopt(*workload, *job)};
    }
  }
  PodPlan plan(context);
  if (!job) memory.update(nullptr, false, children.any_seen(), context.now);
  // If the job exists, `memory` is about it, and not about the orphans' earlier job of the same name.
  retire_orphans(orphans, children, job ? JobMemory{.stopped_at = Time{}} : memory, context, plan);
  if (job && job->elastic) {
    plan_elastic_job(*job, owned, children, memory, context, plan);
  } else if (job) {
    plan_fixed_job(*job, std::move(owned), children, memory, context, plan);
  }
  return std::move(plan).steps();
}

}  // namespace oncue
