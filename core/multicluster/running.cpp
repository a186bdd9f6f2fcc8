#include "core/multicluster/running.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/lifecycle/time_limits.hpp"
#include "core/multicluster/job_copies.hpp"
#include "core/multicluster/leases.hpp"
#include "core/multicluster/offering.hpp"
#include "core/multicluster/workload_copies.hpp"

namespace oncue {
namespace {

/// How long a worker has to acknowledge a lease.
constexpr Seconds fence_patience{5};
constexpr Seconds adoption_patience{60};

class RunningWorkload {
 public:
  RunningWorkload(const Original& original, const Original* successor, DispatchPlan& plan)
      : original_(original), successor_(successor), plan_(plan) {}

  void run() {
    const auto worker = plan_.worker(cluster_);
    if (worker.is_connected && follow_ending(original_, plan_)) return;
    if (worker.is_gone) return retry(fmt::format("The worker {} is gone", cluster_));
    if (!worker.is_connected) {
      if (is_given_up(workload_, plan_))
        retry(fmt::format("Admitting remote lost: {} has been unreachable for longer than workerLostTimeout",
                          cluster_));
      return;
    }
    if (view_.jobs.empty() || awaits_slice() || is_replaced() || has_failed()) return;
    const bool is_leased = follow_copy();
    const bool has_started = is_leased && keep_jobs();
    if (!has_started || is_ignored()) return;
    plan_.set_check(workload_, CheckState::Ready, fmt::format("The workload was admitted on \"{}\"", cluster_));
    report_fence();
    report_readiness();
  }

 private:
  bool was_started() const { return check_ ? check_->state == CheckState::Ready : workload_.status.admitted(); }

  void retry(const std::string& why, std::optional<std::int32_t> after_seconds = {}) {
    if (!check_) return give_up();
    plan_.set_check(workload_, CheckState::Retry, why);
    auto& verdict = plan_.report(workload_).check;
    if (!verdict) return;
    verdict->requeue_after_seconds = after_seconds;
    verdict->retry_count = check_->retry_count.value_or(0) + 1;
  }

  /// The check has been taken off the queue, so there is none to say Retry.
  void give_up() {
    for (const auto& [key, job] : plan_.jobs_on(cluster_)) plan_.remove(cluster_, *job);
    if (copy_) plan_.remove(cluster_, *copy_);
    const bool is_clear = !copy_ && plan_.jobs_on(cluster_).empty() && !plan_.memory.is_writing_to(cluster_);
    if (is_clear || !plan_.worker(cluster_).is_connected) plan_.report(workload_).cluster = "";
  }

  /// For a fault that would probably recur, so the next attempt waits, and prefers other workers.
  void retry_elsewhere(const std::string& why) {
    const auto tries = check_ ? check_->retry_count.value_or(0) + 1 : 1;
    const auto delay = std::chrono::floor<Seconds>(backoff(Seconds(1), avoided_for, tries));
    plan_.memory.avoided[cluster_] = {why, view_.now + delay + avoided_for};
    retry(fmt::format("On the worker {} {}", cluster_, why), static_cast<std::int32_t>(delay.count()));
  }

  /// A slice gets its predecessor's worker at once, and waits there.
  bool awaits_slice() {
    if (!predecessor_runs_ || was_started() || (copy_ && copy_->status.admitted())) return false;
    if (copy_ && copy_->status.finished()) return false;
    if (!copy_) {
      // The job moves to this copy as soon as it is admitted, so it needs its lease from the start.
      auto copy = with_lease(plan_.new_copy(workload_));
      copy.spec.preemption_gates.clear();
      plan_.create(cluster_, std::move(copy));
    } else if (can_be_chosen(*copy_, workload_)) {
      plan_.update(cluster_, *copy_, with_lease(following(*copy_, workload_)));
    } else {
      plan_.remove(cluster_, *copy_);
    }
    explain_waiting(original_, {cluster_}, plan_);
    return true;
  }

  /// The worker has moved the job on to the next slice, and the manager is about to.
  bool is_replaced() const {
    const auto* next = successor_ ? successor_->copy_on(cluster_) : nullptr;
    return next && (next->status.admitted() || next->status.finished());
  }

  bool has_failed() {
    const auto* ending = copy_ ? if_true(copy_->status.conditions, names::finished) : nullptr;
    const auto* eviction = copy_ ? if_true(copy_->status.conditions, names::evicted) : nullptr;
    if (!copy_ || copy_->metadata.deletion_timestamp || !is_current_copy(*copy_, workload_)) {
      retry(fmt::format("Admitting remote no longer exists: its Workload on {} was deleted", cluster_), 1);
    } else if (ending && (ending->reason == "OwnerNotFound" || ending->reason == names::slice_replaced)) {
      retry(fmt::format("Its Workload on the worker {} ended as {}", cluster_, ending->reason), 1);
    } else if (ending) {
      retry_elsewhere(fmt::format("its Workload ended as {}: {}", ending->reason, ending->message));
    } else if (eviction && eviction->reason.ends_with("MaximumExecutionTimeExceeded")) {
      follow_time_limit();
    } else if (eviction || !copy_->status.admitted()) {
      retry(fmt::format("Workload evicted on worker cluster: \"{}\"{}", cluster_,
                        eviction ? ": " + eviction->message : ""));
    } else {
      return false;
    }
    return true;
  }

  /// The worker admitted it first, and so reaches the same limit a moment sooner. A limit of the worker's own
  /// would be reached in every attempt.
  void follow_time_limit() {
    const auto own = deadline_of(workload_, workload_.status);
    if (own && *own <= view_.now + std::chrono::minutes(1)) return;
    if (!check_) return give_up();
    plan_.set_check(workload_, CheckState::Rejected,
                    fmt::format("It has exceeded its maximum execution time on the worker {}", cluster_));
  }

  Workload with_lease(Workload copy) {
    if (!timeout_) {
      copy.metadata.annotations.erase(names::lease_annotation);
      return copy;
    }
    const auto terms = lease_terms(workload_, *timeout_);
    const auto expiry = lease_expiry(copy);
    // A longer lease is from before the timeout was lowered.
    if (!expiry || *expiry > view_.now + terms.length || plan_.is_due(terms.renewal_of(*expiry)))
      copy.metadata.annotations[names::lease_annotation] = format_time(as_stored(view_.now + terms.length));
    return copy;
  }

  /// Returns whether the copy has the lease that its job needs.
  bool follow_copy() {
    auto wanted = with_lease(following(*copy_, workload_));
    if (is_elastic(workload_.metadata) && can_follow_size(kind_, *view_.jobs.begin()->second, workload_))
      wanted = shrunk_like(std::move(wanted), workload_);
    plan_.update(cluster_, *copy_, std::move(wanted));
    if (!timeout_ || lease_expiry(*copy_) || was_started()) return true;
    fail_if_refused({Workload::kind, workload_.metadata.key()});
    return false;
  }

  void fail_if_refused(const Subject& subject) {
    const auto* refusal = plan_.refusal(cluster_, subject);
    if (!refusal || was_started()) return;
    if (!refusal->is_lasting()) return explain_waiting(original_, {cluster_}, plan_);
    retry_elsewhere(fmt::format("the {} was refused: {}", subject.kind, refusal->message));
  }

  /// A worker makes the job the owner of the copy before it starts it. One that does not queue this kind never
  /// will.
  bool is_ignored() {
    auto& due = plan_.attempt(workload_).adoption_due;
    const auto is_held = [this](const auto& entry) {
      const auto activity = kind_.activity_of(*entry.second);
      return kind_.is_pod() ? !activity.active && !activity.ended : activity.suspended;
    };
    const auto& jobs = plan_.jobs_on(cluster_);
    if (!copy_->metadata.owner_references.empty() || jobs.empty() || !std::ranges::all_of(jobs, is_held)) {
      due.reset();
      return false;
    }
    if (!plan_.has_waited(due, adoption_patience)) return false;
    retry_elsewhere(
        fmt::format("no controller has taken up the {}; add its kind to integrations.frameworks there",
                    kind_.resource.name));
    return true;
  }

  /// Returns whether the job is on the worker, and names this Workload.
  bool keep_jobs() {
    const auto& copies = plan_.jobs_on(cluster_);
    for (const auto& [key, copy] : copies) {
      const auto job = value_of(view_.jobs, key);
      if (!job || !is_copy_of(*copy, *job) || job->metadata.deletion_timestamp) plan_.remove(cluster_, *copy);
    }
    if (kind_.is_pod()) remove_lost_pods(cluster_, plan_);
    bool is_there = true;
    for (const auto& [key, job] : view_.jobs) {
      const auto copy = value_of(copies, key);
      const bool exists =
          copy && is_copy_of(*copy, *job) && (kind_.is_pod() || !copy->metadata.deletion_timestamp);
      is_there = (exists ? follow_job(*job, *copy) : create_job(*job, copy != nullptr)) && is_there;
    }
    // The job controller resumes the job only while its status shows no Pods.
    if (!kind_.activity_of(*view_.jobs.begin()->second).suspended) plan_.copy_status_from(cluster_);
    return is_there;
  }

  bool follow_job(const OtherObject& job, const OtherObject& copy) {
    if (auto revised = revised_job_copy(kind_, copy, job, workload_))
      plan_.write(cluster_, Update<OtherObject>{std::move(*revised)});
    if (kind_.is_set() || prebuilt_workload_name(copy.metadata) == workload_.metadata.name) return true;
    if (!is_elastic(workload_.metadata)) plan_.remove(cluster_, copy);
    fail_if_refused({job.own_kind, job.metadata.key()});
    return false;
  }

  /// Returns true if the job needs no copy.
  bool create_job(const OtherObject& job, bool is_name_taken) {
    const auto activity = kind_.activity_of(job);
    if (job.metadata.deletion_timestamp || (kind_.is_pod() && (activity.active || activity.ended))) return true;
    // By now it has this cluster's admission in its templates. The Pods of a group may come at any time.
    if (!kind_.is_pod() && (was_started() || predecessor_runs_)) {
      retry(fmt::format("Its {} on the worker {} was deleted", job.own_kind, cluster_), 1);
    } else if (!is_name_taken) {
      plan_.create(cluster_, job_copy_of(kind_, job, workload_, view_.configuration.multi_kueue.origin));
      fail_if_refused({job.own_kind, job.metadata.key()});
    }
    return false;
  }

  void report_fence() {
    const auto* shown = find_condition(workload_.status.conditions, names::fenced);
    ConditionState fence{false, "NoLease",
                         "workerLostTimeout is not set, so it stays on its worker if that is lost"};
    if (timeout_ && lease_expiry(*copy_) && holds(copy_->status.conditions, names::fenced)) {
      fence = {true, "LeaseEnforced",
               fmt::format("If {} is cut off, it stops the job before that is dispatched again", cluster_)};
    } else if (timeout_) {
      if (!plan_.has_waited(plan_.attempt(workload_).fence_due, fence_patience)) return;
      fence = {false, "WorkerCannotFence",
               fmt::format("{} does not enforce leases, as only oncue does. If it is cut off for longer than "
                           "workerLostTimeout, the job may run twice",
                           cluster_)};
    }
    if (shown ? shown->reason != fence.reason : timeout_.has_value()) plan_.report(workload_).fenced = fence;
  }

  /// A worker that does not wait for Pods to be ready does not say whether they are.
  void report_readiness() {
    if (!kind_.is_set() || !view_.configuration.wait_for_pods_ready || !workload_.status.admitted()) return;
    const auto* ready = find_condition(copy_->status.conditions, names::pods_ready);
    const bool is_ready = ready ? ready->status == "True" : has_ready_replicas();
    if (is_ready != holds(workload_.status.conditions, names::pods_ready))
      plan_.report(workload_).pods_ready = is_ready;
  }

  bool has_ready_replicas() const { return kind_.activity_of(*plan_.jobs_on(cluster_).begin()->second).active; }

  const Original& original_;
  const Original* successor_;
  DispatchPlan& plan_;
  const DispatchView& view_ = plan_.view;
  const DispatchedKind& kind_ = *view_.kind;
  const Workload& workload_ = *original_.workload;
  const std::string& cluster_ = workload_.status.cluster_name;
  const Workload* copy_ = original_.copy_on(cluster_);
  bool predecessor_runs_ = std::ranges::any_of(view_.originals, [this](const Original& each) {
    const auto& status = each.workload->status;
    return status.admitted() && !status.finished() &&
           predecessor_of(workload_) == each.workload->metadata.key();
  });
  const AdmissionCheckState* check_ = view_.workers.check_of(workload_);
  std::optional<Duration> timeout_ = view_.configuration.multi_kueue.worker_lost_timeout;
};

}  // namespace

void run_on_worker(const Original& original, const Original* successor, DispatchPlan& plan) {
  RunningWorkload(original, successor, plan).run();
}

bool is_given_up(const Workload& original, DispatchPlan& plan) {
  const auto worker = plan.worker(original.status.cluster_name);
  const auto timeout = plan.view.configuration.multi_kueue.worker_lost_timeout;
  return worker.is_gone ||
         (worker.lost_since && timeout && plan.is_due(redispatch_time(original, *worker.lost_since, *timeout)));
}

bool follow_ending(const Original& original, DispatchPlan& plan) {
  const auto& workload = *original.workload;
  const auto& cluster = workload.status.cluster_name;
  const auto& kind = *plan.view.kind;
  const auto& jobs = plan.jobs_on(cluster);
  const auto has_ended = [&](const auto& entry) {
    const auto job = value_of(plan.view.jobs, entry.first);
    return job && is_copy_of(*entry.second, *job) && kind.activity_of(*entry.second).ended;
  };
  // The job controller finishes the Workload when it sees this status.
  if (!kind.is_pod() && std::ranges::any_of(jobs, has_ended)) {
    if (!plan.copy_status_from(cluster) ||
        !plan.view.is_status_refused({kind.resource.name, jobs.begin()->first}))
      return true;
  }
  const auto* copy = original.copy_on(cluster);
  const auto* ending = copy ? if_true(copy->status.conditions, names::finished) : nullptr;
  if (!ending || (ending->reason != "Succeeded" && ending->reason != "Failed")) return false;
  // The watch of the job may lag behind that of its Workload.
  auto& read = plan.attempt(workload).read_after_end;
  for (const auto& [key, job] : jobs) {
    if (!read.contains(key) && (kind.activity_of(*job).ended || plan.write(cluster, Read<OtherObject>{*job})))
      read.insert(key);
  }
  const auto is_read = [&](const auto& entry) { return read.contains(entry.first); };
  if (std::ranges::all_of(jobs, is_read) && !plan.memory.is_writing_to(cluster) &&
      plan.copy_status_from(cluster))
    plan.report(workload).ending = {true, ending->reason, ending->message};
  return true;
}

void remove_lost_pods(const std::string& cluster, DispatchPlan& plan) {
  for (const auto& [key, pod] : plan.view.jobs) {
    const bool is_there = plan.worker(cluster).is_connected && plan.jobs_on(cluster).contains(key);
    if (!is_there && !pod->metadata.deletion_timestamp && plan.view.kind->activity_of(*pod).active)
      plan.steps.edits.emplace_back(Delete<OtherObject>{*pod});
  }
}

}  // namespace oncue
