#include "core/jobs/pod_plan.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/lifecycle/preempted_condition.hpp"

namespace oncue {

std::int32_t count_ready(const Pods& pods) {
  return static_cast<std::int32_t>(std::ranges::count_if(pods, [](const Ref<Pod>& pod) {
    return !pod->ended() && !pod->metadata.deletion_timestamp && holds(pod->status.conditions, "Ready");
  }));
}

void PodPlan::warn(std::string reason, std::string message) {
  add({.notice = {{std::move(reason), std::move(message), true}}});
}

void PodPlan::release(const Pod& pod) {
  if (!contains(pod.metadata.finalizers, names::managed)) return;
  auto next = pod;
  std::erase(next.metadata.finalizers, names::managed);
  add({SetFinalizers<Pod>{std::move(next)}});
}

void PodPlan::remove(const Pod& pod, Notice notice) {
  if (!pod.metadata.deletion_timestamp) add({.edit = Delete<Pod>{pod}, .notice = std::move(notice)});
}

std::int32_t PodPlan::count_running(const Pods& pods) {
  std::int32_t count = 0;
  for (const auto& pod : pods) {
    if (!is_running(*pod, context_.now)) continue;
    ++count;
    if (const auto deadline = termination_deadline(*pod)) add({.reconcile_at = deadline});
  }
  return count;
}

bool PodPlan::any_running(const Pods& pods) { return count_running(pods) > 0; }

bool PodPlan::stop(const Pods& pods, const std::string& reason, const std::string& message) {
  for (const auto& pod : pods) {
    if (!is_running(*pod, context_.now) || pod->metadata.deletion_timestamp) continue;
    // A Pod that has lost Kueue's labels and annotations may be cached without its conditions (see `reduced`),
    // so delete it without waiting for `TerminationTarget`.
    if (!is_managed(*pod) || holds(pod->status.conditions, names::termination_target)) {
      remove(*pod, {"Stopped", message});
      continue;
    }
    auto next = *pod;
    next.status.conditions.push_back(
        {names::termination_target, "True", reason, message, as_stored(context_.now)});
    add({SetStatus<Pod>{std::move(next)}});
  }
  return !any_running(pods);
}

bool PodPlan::may_run(const Workload& workload, const Pods& pods) {
  const auto& status = workload.status;
  if (const auto* eviction = status.reserved() ? if_true(status.conditions, names::evicted) : nullptr) {
    if (stop(pods, "WorkloadEvictedDueTo" + eviction->reason, eviction->message))
      add({.reports = {Stopped{Basis::of(workload)}}});
    return false;
  }
  if (!status.admitted()) stop(pods, "NotAdmitted", "Not admitted by cluster queue");
  pass_on_notice(workload, pods);
  return status.admitted();
}

void PodPlan::pass_on_notice(const Workload& workload, const Pods& pods) {
  if (!workload.status.admitted() || workload.status.evicted()) return;
  const auto notice = preemption_notice_in(workload.status);
  if (notice) warn(names::preemption_notice, as_condition(*notice).message);
  const auto time = notice ? format_time(notice->stop) : "";
  for (const auto& pod : pods) {
    if (is_running(*pod, context_.now) && !pod->metadata.deletion_timestamp &&
        value_of(pod->metadata.annotations, names::preemption_time_annotation) != time)
      add({Patch{*pod, SetPreemptionTime{time}}});
  }
}

void PodPlan::start(const Workload& workload, const PodSet& pod_set, const Pods& pods, std::int32_t done,
                    std::int32_t index_offset) {
  // Their copies run on the worker.
  if (is_on_worker(workload)) return;
  const auto& admission = *workload.status.admission;
  const auto& assignment = *named(admission.pod_set_assignments, pod_set.name);
  auto room = std::min({workload.pods_needed(pod_set), pod_set.count - done,
                        assignment.count.value_or(pod_set.count)}) -
              count_running(pods);
  // Report a refused start only if no Pod runs: one Pod that cannot start is no reason to stop the others.
  std::vector<JobReport> refusal;
  if (!any_running(pods)) refusal.emplace_back(StartRefused{Basis::of(workload)});
  for (const auto& pod : pods) {
    if (!is_waiting(*pod) || room-- <= 0) continue;
    PodTemplateSpec prepared{{pod->metadata.labels, pod->metadata.annotations}, pod->spec};
    if (auto instead = prepare(prepared, workload, pod_set.name, index_offset, context_.inputs))
      return add(std::move(*instead));
    add({.edit = Patch{*pod, AdmitPod{std::move(prepared.metadata), std::move(prepared.spec.node_selector),
                                      std::move(prepared.spec.tolerations),
                                      assignment.topology_assignment.has_value()}},
         .notice = {{"Started", "Admitted by clusterQueue " + admission.cluster_queue}},
         .if_refused = refusal});
  }
}

}  // namespace oncue
