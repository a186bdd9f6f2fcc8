#include "core/multicluster/dispatch_plan.hpp"

#include "core/common/lookup.hpp"
#include "core/job_kinds/described_job.hpp"
#include "core/multicluster/job_copies.hpp"
#include "core/multicluster/workload_copies.hpp"

namespace oncue {
namespace {

/// The phase of a Pod that is being deleted says only how it took the signal.
bool is_being_stopped(const OtherObject& pod) {
  return pod.metadata.deletion_timestamp ||
         at_path(parse_stored(pod.content), "status.conditions[TerminationTarget].status") == "True";
}

}  // namespace

bool DispatchMemory::is_writing_to(const std::string& cluster) const {
  for (auto at = writes.lower_bound({cluster, {}}); at != writes.end() && at->first.first == cluster; ++at) {
    if (at->second.is_in_flight) return true;
  }
  return false;
}

bool DispatchPlan::is_due(Time time) {
  if (time > view.now) no_later_than(steps.reconcile_at, time);
  return time <= view.now;
}

bool DispatchPlan::has_waited(std::optional<Time>& deadline, Duration delay) {
  if (!deadline) deadline = view.now + delay;
  return is_due(*deadline);
}

const Objects<OtherObject>& DispatchPlan::jobs_on(const std::string& cluster) const {
  static const Objects<OtherObject> none;
  const auto* jobs = lookup(view.job_copies, cluster);
  return jobs ? *jobs : none;
}

AttemptMemory& DispatchPlan::attempt(const Workload& original) {
  auto& known = memory.attempts[original.metadata.name];
  const auto evictions = original.status.eviction_count();
  if (known.uid != original.metadata.uid || known.evictions != evictions)
    known = {evictions, original.metadata.uid};
  return known;
}

Dispatch& DispatchPlan::report(const Workload& original) {
  return steps.reports.try_emplace(original.metadata.name, Dispatch{Basis::of(original)}).first->second;
}

void DispatchPlan::set_check(const Workload& original, CheckState state, const std::string& message) {
  const auto* check = view.workers.check_of(original);
  if (!check || (check->state == state && check->message == message)) return;
  report(original).check = {check->name, state, message, as_stored(view.now)};
}

bool DispatchPlan::write(const std::string& cluster, WorkerEdit edit) {
  if (!worker(cluster).is_connected) return false;
  auto& state = memory.writes[{cluster, subject_of(edit.edit().object)}];
  if (state.is_in_flight || !is_due(state.not_before)) return false;
  state.is_in_flight = true;
  steps.worker_edits.emplace_back(cluster, std::move(edit));
  return true;
}

void DispatchPlan::update(const std::string& cluster, const Workload& stored, Workload wanted) {
  if (wanted.spec != stored.spec || wanted.metadata.annotations != stored.metadata.annotations)
    write(cluster, Update<Workload>{std::move(wanted)});
}

void DispatchPlan::remove(const std::string& cluster, const Workload& copy) {
  if (!copy.metadata.deletion_timestamp) write(cluster, Delete<Workload>{copy});
}

void DispatchPlan::remove(const std::string& cluster, const OtherObject& copy) {
  if (!copy.metadata.deletion_timestamp) write(cluster, Delete<OtherObject>{copy});
}

const WriteRefusal* DispatchPlan::refusal(const std::string& cluster, const Subject& subject) const {
  const auto* state = lookup(memory.writes, std::pair(cluster, subject));
  return state && state->refusal ? &*state->refusal : nullptr;
}

Workload DispatchPlan::new_copy(const Workload& original) const {
  const auto& description = view.kind->description;
  if (!description || view.jobs.empty()) return copy_of(original, {}, view.configuration);
  const DescribedJob job(*description, view.jobs.begin()->second, view.runtimes);
  return copy_of(original, job.outline(view.configuration).pod_sets_in_kueue, view.configuration);
}

bool DispatchPlan::copy_status_from(const std::string& cluster) {
  const auto& kind = *view.kind;
  // A set has no `managedBy`, so its own controller on the manager writes its status.
  if (kind.is_set()) return true;
  bool has_arrived = true;
  for (const auto& [key, copy] : jobs_on(cluster)) {
    const auto job = value_of(view.jobs, key);
    if (!job || !is_copy_of(*copy, *job)) continue;
    const std::pair versions{job->metadata.resource_version, copy->metadata.resource_version};
    if (value_of(memory.synced, key) == versions) continue;
    const bool is_kept = kind.activity_of(*job).ended || (kind.is_pod() && is_being_stopped(*copy));
    if (auto next = is_kept ? std::nullopt : with_status_of(kind, *job, copy.get())) {
      steps.edits.emplace_back(SetStatus<OtherObject>{std::move(*next)});
      has_arrived = has_arrived && view.is_status_refused({job->own_kind, key});
    } else {
      memory.synced[key] = versions;
    }
  }
  return has_arrived;
}

}  // namespace oncue
