#include "core/multicluster/offering.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/lifecycle/preemption_gates.hpp"
#include "core/multicluster/nomination.hpp"
#include "core/multicluster/workload_copies.hpp"

namespace oncue {
namespace {

/// Most workloads are admitted sooner than the first, and each write is multiplied by all that wait.
constexpr Seconds first_notes_delay{1};
constexpr Seconds notes_interval{10};
/// How long a worker may preempt before the next one's gate is opened.
constexpr std::chrono::minutes preemption_turn{5};

/// Kueue creates the job on the worker before it stores `clusterName`, so a take-over can find one running.
bool runs_already(const Original& original, const std::string& cluster, const DispatchPlan& plan) {
  const auto* copy = original.copy_on(cluster);
  const auto is_its_job = [&](const auto& entry) {
    const auto name = prebuilt_workload_name(entry.second->metadata);
    return !entry.second->metadata.deletion_timestamp && (name.empty() || name == copy->metadata.name);
  };
  return copy && is_current_copy(*copy, *original.workload) &&
         (copy->status.admitted() || copy->status.finished()) &&
         std::ranges::any_of(plan.jobs_on(cluster), is_its_job);
}

struct JobsFound {
  /// The worker on which the job runs under the Workload's present copy.
  std::string running_on;
  bool has_leftovers = false;
};

/// For a Workload that has no worker yet. Deletes the copies of its job that an earlier attempt has left.
JobsFound sort_out_jobs(const Original& original, DispatchPlan& plan) {
  std::string winner;
  bool has_leftovers = false;
  for (const auto& [cluster, jobs] : plan.view.job_copies) {
    if (winner.empty() && plan.worker(cluster).takes_jobs() && runs_already(original, cluster, plan)) {
      winner = cluster;
      continue;
    }
    for (const auto& [key, job] : jobs) plan.remove(cluster, *job);
    // The Pods of a group keep the worker's finalizer for as long as their Workload is there.
    if (const auto* copy = original.copy_on(cluster)) plan.remove(cluster, *copy);
    // One that has stopped and only waits for a finalizer is in the way on its own worker alone.
    const auto may_run = [&](const auto& entry) {
      return !entry.second->metadata.deletion_timestamp || plan.view.kind->activity_of(*entry.second).active;
    };
    has_leftovers = has_leftovers || (plan.worker(cluster).is_connected && std::ranges::any_of(jobs, may_run));
  }
  return {winner, has_leftovers};
}

/// Empty if no worker has admitted it. Of several, the one that was first.
std::string winner_among(const std::vector<std::string>& clusters, const Original& original,
                         const DispatchPlan& plan) {
  std::string winner;
  auto first = never;
  for (const auto& cluster : clusters) {
    const auto* copy = original.copy_on(cluster);
    if (!copy || !copy->status.admitted() || !plan.worker(cluster).takes_jobs() ||
        !can_be_chosen(*copy, *original.workload))
      continue;
    const auto since = if_true(copy->status.conditions, names::admitted)->last_transition_time;
    if (since < first) winner = cluster;
    first = std::min(first, since);
  }
  return winner;
}

void keep_copies(const Original& original, const std::vector<std::string>& targets, DispatchPlan& plan) {
  const auto& workload = *original.workload;
  bool is_offered_elsewhere = false;
  for (const auto& [cluster, copy] : original.copies) {
    const bool is_wanted = contains(targets, cluster) && !plan.worker(cluster).is_gone;
    is_offered_elsewhere = is_offered_elsewhere || (!is_wanted && plan.worker(cluster).is_connected);
    if (is_wanted && can_be_chosen(*copy, workload)) {
      plan.update(cluster, *copy, following(*copy, workload));
    } else {
      plan.remove(cluster, *copy);
    }
  }
  if (is_offered_elsewhere &&
      plan.view.configuration.multi_kueue.dispatcher_name == names::earliest_start_dispatcher)
    return;
  std::optional<Workload> copy;
  for (const auto& cluster : targets) {
    if (original.copy_on(cluster) || !plan.worker(cluster).takes_jobs()) continue;
    if (!copy) copy = plan.new_copy(workload);
    plan.create(cluster, *copy);
  }
}

/// Lets one worker at a time preempt, beginning with the one that has waited longest for that.
void open_next_gate(const Original& original, DispatchPlan& plan) {
  std::optional<Time> last_opened;
  std::optional<std::pair<Time, std::string>> next;
  for (const auto& [cluster, copy] : original.copies) {
    const auto opened = opened_at(copy->status, names::multikueue_controller);
    const auto* blocked = if_true(copy->status.conditions, names::blocked_on_preemption_gates);
    last_opened = std::max(last_opened, opened);
    if (plan.memory.is_writing_to(cluster)) return;
    if (opened || !blocked || !named(copy->status.preemption_gates, names::multikueue_controller)) continue;
    if (!next || blocked->last_transition_time < next->first) next = {blocked->last_transition_time, cluster};
  }
  if (!next || (last_opened && !plan.is_due(*last_opened + preemption_turn))) return;
  auto copy = *original.copy_on(next->second);
  set_position(*named(copy.status.preemption_gates, names::multikueue_controller), GatePosition::Open,
               plan.view.now);
  plan.write(next->second, SetStatus<Workload>{std::move(copy)});
}

std::string why_not_admitted(const Workload& copy) {
  if (!copy.status.reserved()) {
    const auto* quota = find_condition(copy.status.conditions, names::quota_reserved);
    return quota && !quota->message.empty() ? quota->message : "it has not looked at it yet";
  }
  for (const auto& check : copy.status.admission_checks) {
    if (check.state != CheckState::Ready)
      return fmt::format("it has reserved quota, and waits for its admission check {}. {}", check.name,
                         check.message);
  }
  return "it has reserved quota";
}

std::string why_not_taken(const Original& original, const std::string& cluster, DispatchPlan& plan) {
  const auto& workload = *original.workload;
  const auto worker = plan.worker(cluster);
  if (!plan.view.workers.clusters().contains({.name = cluster})) return "there is no such MultiKueueCluster";
  if (!worker.takes_jobs()) return worker.is_gone ? "it is declared gone" : "it is not connected";
  for (const auto& [key, job] : plan.view.jobs) {
    if (const auto* refusal = plan.refusal(cluster, {job->own_kind, key});
        refusal && workload.status.cluster_name == cluster)
      return fmt::format("the {} is refused: {}", job->own_kind, refusal->message);
  }
  if (const auto* copy = original.copy_on(cluster)) return why_not_admitted(*copy);
  if (const auto* refusal = plan.refusal(cluster, {Workload::kind, workload.metadata.key()}))
    return "the Workload is refused: " + refusal->message;
  if (const auto* failure = lookup(plan.memory.avoided, cluster); failure && failure->second > plan.view.now)
    return failure->first;
  if (contains(workload.status.nominated_cluster_names, cluster)) return "it has not looked at it yet";
  const auto& survey = plan.attempt(workload).survey;
  if (const auto why = survey ? value_of(survey->reasons, cluster) : ""; !why.empty())
    return "it would start no sooner there: " + why;
  return "it is not nominated";
}

}  // namespace

void offer(const Original& original, const std::string& home, DispatchPlan& plan) {
  const auto& workload = *original.workload;
  const auto& stored = workload.status.nominated_cluster_names;
  const auto& clusters = plan.view.workers.clusters_of(plan.view.workers.check_of(workload)->name);
  auto [winner, has_leftovers] = home.empty() ? sort_out_jobs(original, plan) : JobsFound{};
  // A job from an earlier attempt would take a new copy for its own Workload.
  if (has_leftovers && winner.empty()) return;

  auto targets = home.empty() ? stored : std::vector{home};
  std::erase_if(targets, [&](const auto& each) {
    return each != home && (!contains(clusters, each) || !plan.jobs_on(each).empty());
  });
  if (winner.empty()) winner = winner_among(targets, original, plan);
  if (contains(stored, winner)) {
    plan.report(workload).cluster = winner;
    plan.set_check(workload, CheckState::Pending, "Its job is being created on " + winner);
    return;
  }
  const auto& only = winner.empty() ? home : winner;
  const auto nominees = only.empty() ? nominees_of(original, clusters, plan) : std::vector{only};
  if (nominees && *nominees != stored) plan.report(workload).nominated = nominees;
  if (!winner.empty()) return;
  keep_copies(original, targets, plan);
  if (plan.view.configuration.features.orchestrated_preemption) open_next_gate(original, plan);
  explain_waiting(original, home.empty() ? clusters : targets, plan);
}

void explain_waiting(const Original& original, const std::vector<std::string>& clusters, DispatchPlan& plan) {
  constexpr std::size_t longest_note = 400;
  const auto& workload = *original.workload;
  auto& due = plan.attempt(workload).notes_due;
  if (!plan.has_waited(due, first_notes_delay)) return;
  std::vector<WorkerNote> notes;
  for (const auto& cluster : clusters)
    add_note(notes, cluster, fmt::format("{:.{}}", why_not_taken(original, cluster, plan), longest_note));
  plan.set_check(workload, CheckState::Pending, as_check_message(notes));
  const auto* report = lookup(plan.steps.reports, workload.metadata.name);
  if (!report || !report->check) return;
  due = plan.view.now + notes_interval;
  plan.is_due(*due);
}

}  // namespace oncue
