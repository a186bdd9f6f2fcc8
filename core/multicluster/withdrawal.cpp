#include "core/multicluster/withdrawal.hpp"

#include "core/lifecycle/time_limits.hpp"
#include "core/model/pod_termination.hpp"
#include "core/multicluster/job_copies.hpp"
#include "core/multicluster/running.hpp"

namespace oncue {
namespace {

/// For the signs of running Pods that can last for ever, such as a job's status after its Node has died.
bool has_had_time_to_stop(const Workload& original, DispatchPlan& plan) {
  return plan.has_waited(plan.attempt(original).stop_due,
                         longest_grace(original.spec.pod_sets) + termination_margin);
}

/// A worker releases a copy's quota only once its Pods have gone. Returns whether it has.
bool stop_copy(const Original& original, const std::string& cluster, DispatchPlan& plan) {
  const auto* copy = original.copy_on(cluster);
  if (!copy || !copy->status.admitted() || copy->status.finished()) return true;
  const bool has_job = !plan.jobs_on(cluster).empty();
  // Nothing runs on a copy that no job has taken, and no controller would end its eviction.
  if (copy->metadata.owner_references.empty() && !has_job && !plan.memory.is_writing_to(cluster)) return true;
  auto inactive = *copy;
  inactive.spec.active = false;
  plan.update(cluster, *copy, std::move(inactive));
  const bool is_abandoned = !has_job || copy->metadata.owner_references.empty();
  return is_abandoned && has_had_time_to_stop(*original.workload, plan);
}

/// Whether the job has moved on to a slice that the manager has since dropped, and so no longer follows.
bool runs_on_dropped_slice(const Original& slice, const std::string& cluster, const DispatchPlan& plan) {
  const auto* copy = slice.copy_on(cluster);
  const auto* ending = copy ? if_true(copy->status.conditions, names::finished) : nullptr;
  return ending && ending->reason == names::slice_replaced && !plan.jobs_on(cluster).empty() &&
         std::ranges::none_of(plan.view.originals, [&](const Original& each) {
           return predecessor_of(*each.workload) == slice.workload->metadata.key() && each.copy_on(cluster);
         });
}

/// Returns whether the job has gone from the worker.
bool remove_job(const Workload& original, const std::string& cluster, DispatchPlan& plan) {
  const auto& jobs = plan.jobs_on(cluster);
  const auto is_active = [&](const auto& entry) { return plan.view.kind->activity_of(*entry.second).active; };
  const bool is_synced = plan.copy_status_from(cluster);
  // A Pod stops only by being deleted, and stays until it has.
  const bool waits = !plan.view.kind->is_pod() && std::ranges::any_of(jobs, is_active) &&
                     !has_had_time_to_stop(original, plan);
  if (!is_synced || waits) return false;
  for (const auto& [key, job] : jobs) plan.remove(cluster, *job);
  const auto is_deleted = [](const auto& entry) {
    return entry.second->metadata.deletion_timestamp.has_value();
  };
  // The worker keeps a finalizer on a group's stopped Pods until their Workload is deleted.
  const auto is_stopped_pod = [&](const auto& entry) {
    return plan.view.kind->is_pod() && (entry.second->metadata.deletion_grace_period_seconds.value_or(0) == 0 ||
                                        plan.view.kind->activity_of(*entry.second).ended);
  };
  return std::ranges::all_of(jobs, is_deleted) &&
         (std::ranges::all_of(jobs, is_stopped_pod) || has_had_time_to_stop(original, plan));
}

/// Returns whether the job on the manager no longer shows Pods that were on the worker.
bool clear_status(const std::string& cluster, DispatchPlan& plan) {
  const auto& kind = *plan.view.kind;
  const auto planned = plan.steps.edits.size();
  if (kind.is_pod()) remove_lost_pods(cluster, plan);
  for (const auto& [key, job] : plan.view.jobs) {
    const auto activity = kind.is_pod() || kind.is_set() ? JobActivity{} : kind.activity_of(*job);
    if (auto idle = activity.active && !activity.ended ? with_status_of(kind, *job, nullptr) : std::nullopt)
      plan.steps.edits.emplace_back(SetStatus<OtherObject>{std::move(*idle)});
  }
  return std::all_of(
      plan.steps.edits.begin() + static_cast<std::ptrdiff_t>(planned), plan.steps.edits.end(),
      [&](const auto& edit) { return plan.view.is_status_refused(subject_of(edit.edit().object)); });
}

/// Returns whether nothing of them is left on the worker.
bool clear_worker(const std::vector<const Original*>& leaving, bool goes_on, const std::string& cluster,
                  DispatchPlan& plan) {
  bool have_stopped = true;
  for (const auto* each : leaving) {
    if (!goes_on && follow_ending(*each, plan)) return false;
    const bool has_stopped = runs_on_dropped_slice(*each, cluster, plan)
                                 ? has_had_time_to_stop(*each->workload, plan)
                                 : stop_copy(*each, cluster, plan);
    have_stopped = have_stopped && has_stopped;
  }
  if (!have_stopped) {
    if (!goes_on) plan.copy_status_from(cluster);
    return false;
  }
  if (!goes_on && !remove_job(*leaving.front()->workload, cluster, plan)) return false;
  bool is_clear = true;
  for (const auto* each : leaving) {
    const auto* copy = each->copy_on(cluster);
    if (copy) plan.remove(cluster, *copy);
    // One that only waits for its finalizer to be removed can no longer start a job.
    is_clear = is_clear && (!copy || (copy->metadata.deletion_timestamp && !copy->status.admitted()));
  }
  return is_clear && !plan.memory.is_writing_to(cluster);
}

}  // namespace

void withdraw(const std::vector<const Original*>& leaving, bool goes_on, DispatchPlan& plan) {
  const auto& cluster = leaving.front()->workload->status.cluster_name;
  const auto given_up = [&](const Original* each) { return is_given_up(*each->workload, plan); };
  if (plan.worker(cluster).is_connected ? !clear_worker(leaving, goes_on, cluster, plan)
                                        : !std::ranges::all_of(leaving, given_up))
    return;
  if (!goes_on && !clear_status(cluster, plan)) return;
  for (const auto* each : leaving) plan.report(*each->workload).cluster = "";
}

}  // namespace oncue
