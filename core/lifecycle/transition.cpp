#include "core/lifecycle/transition.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/preemption_gates.hpp"
#include "core/lifecycle/quota_history.hpp"
#include "core/lifecycle/status_draft.hpp"
#include "core/lifecycle/time_limits.hpp"
#include "core/lifecycle/variant_steps.hpp"
#include "core/model/extra_usage.hpp"
#include "core/model/multikueue.hpp"
#include "core/model/variants.hpp"
#include "core/quota/partial_charges.hpp"

namespace oncue {
namespace {

constexpr auto time_limit_exceeded = "MaximumExecutionTimeExceeded";

class StateMachine {
 public:
  StateMachine(const Workload& workload, const Relatives& relatives, const Intent& intent,
               const Configuration& configuration, Time now)
      : workload_(workload),
        relatives_(relatives),
        intent_(intent),
        configuration_(configuration),
        now_(now),
        draft_(workload, now),
        status_(draft_.status),
        variants_(workload, relatives, draft_) {}

  Transition run(const std::optional<Footprint::Measurement>& measurement) && {
    if (status_.finished()) return retire();
    if (workload_.metadata.deletion_timestamp && !status_.reserved()) return {};
    if (const auto ending = ending_by_relatives(); ending || intent_.ending)
      return finish(ending ? *ending : *intent_.ending);
    if (auto edit = edit_beside_status()) return {std::move(edit)};
    if (configuration_.features.preemption_gates) list_gates(workload_.spec, status_, now_);
    take_job_reports();
    take_verdicts();
    take_placement();
    if (intent_.dispatch) draft_.apply(*intent_.dispatch);
    if (workload_.spec.active) {
      reconcile_attempt();
    } else {
      draft_.deactivate();
    }
    if (status_.reserved() && status_.evicted() && has_stopped()) draft_.release();
    if (!status_.reserved()) wait(workload_.status.reserved() ? std::nullopt : measurement);
    draft_.follow_requirements(lacks_queue() ? nullptr : variants_.requirements(intent_.requirements));
    if (variants_.may_be_admitted() && !is_held_by_predecessor(relatives_))
      draft_.admit_if_ready(relatives_.predecessor.get());
    if (status_.admitted() && !status_.evicted()) plan_timeouts();
    auto transition = result();
    if (transition.edit && !transition.only_explains) return transition;
    auto edit = variants_.edit_beside_status(configuration_);
    return edit ? Transition{std::move(edit)} : std::move(transition);
  }

 private:
  /// A dispatched job must have stopped on its worker too.
  bool has_stopped() const {
    const bool is_off_worker =
        status_.cluster_name.empty() || (intent_.dispatch && intent_.dispatch->cluster == "");
    return is_off_worker && variants_.may_release(intent_.stopped);
  }

  std::optional<End> ending_by_relatives() const {
    if (const auto& slice = relatives_.successor) {
      // The slice has been charged in full since then, and the same Pods must not be charged twice.
      const auto attempts = attempts_of(*slice);
      return End{{},
                 names::slice_replaced,
                 "Replaced by the slice " + slice->metadata.name,
                 attempts.back().steps.back().from};
    }
    const auto* ended =
        relatives_.parent ? if_true(relatives_.parent->status.conditions, names::finished) : nullptr;
    return ended ? std::optional(End{{}, ended->reason, ended->message}) : std::nullopt;
  }

  std::optional<WorkloadControllerEdit> edit_beside_status() const {
    if (workload_.spec.active && holds(status_.conditions, names::deactivation_target))
      return Patch{workload_, SetActive{false}};
    if (intent_.priority && intent_.priority != workload_.spec.priority && !is_variant(workload_))
      return Patch{workload_, SetPriority{*intent_.priority}};
    if (!is_elastic(workload_.metadata)) return std::nullopt;
    const auto stored = shrink_target_of(workload_);
    const bool runs = status_.admitted() && !status_.evicted();
    auto targets =
        runs ? unmet_targets(current_charge(workload_), stored, intent_.shrink_to ? *intent_.shrink_to : stored)
             : PodSetCounts{};
    if (targets == stored) return std::nullopt;
    return Patch{workload_, SetShrinkTarget{std::move(targets)}};
  }

  Transition result(std::optional<Time> ended = {}) {
    record_quota_history(workload_, status_, now_, ended, relatives_.predecessor.get());
    if (status_ == workload_.status) return {.reconcile_at = reconcile_at_};
    const bool explains = only_explains();
    return {SetStatus<Workload>{{workload_.metadata, workload_.spec, std::move(status_)}}, reconcile_at_,
            explains};
  }

  bool only_explains() const {
    const auto& stored = workload_.status;
    if (stored.reserved() || status_.reserved()) return false;
    const auto without_reason = [&](WorkloadStatus status) {
      remove_condition(status.conditions, names::quota_reserved);
      status.resource_requests.clear();
      if (stored.admission_checks.empty()) status.admission_checks.clear();
      return status;
    };
    return without_reason(status_) == without_reason(stored);
  }

  /// Nothing then says which checks apply, so the Workload keeps those that it has.
  bool lacks_queue() const {
    const auto* why = status_.reserved() ? nullptr : intent_.pending_reason.get();
    return std::get_if<reason::NoQueueName>(why) || std::get_if<reason::LocalQueueMissing>(why) ||
           std::get_if<reason::ClusterQueueMissing>(why);
  }

  bool is_due(Time time) {
    if (time > now_) no_later_than(reconcile_at_, time);
    return time <= now_;
  }

  /// The Workload of a single Pod that an eviction has deleted first completes that eviction, in a write of its
  /// own, so that its attempt counts as evicted. No Pod is left to queue it again for.
  Transition finish(const End& ending) {
    const auto* owner = workload_.metadata.controller();
    if (owner && owner->kind == Pod::kind && status_.reserved() && status_.evicted() &&
        ending.reason == "OwnerNotFound") {
      const auto eviction = *if_true(status_.conditions, names::evicted);
      draft_.release();
      draft_.set(names::requeued, {false, eviction.reason, eviction.message});
      draft_.follow_requirements(nullptr);
    } else {
      draft_.set(names::finished, {true, ending.reason, ending.message});
    }
    return result(ending.at);
  }

  Transition retire() {
    const auto kept_for = configuration_.object_retention_policies.workloads.after_finished;
    if (!kept_for || workload_.metadata.deletion_timestamp ||
        !is_due(*draft_.since(names::finished) + *kept_for)) {
      return {.reconcile_at = reconcile_at_};
    }
    return {Delete<Workload>{workload_}};
  }

  void take_job_reports() {
    if (intent_.reclaimable) status_.reclaimable_pods = *intent_.reclaimable;
    if (intent_.pods_ready && status_.admitted()) draft_.set_pods_ready(*intent_.pods_ready);
    if (intent_.pods_missing) draft_.set_pods_missing(*intent_.pods_missing);
  }

  void take_verdicts() {
    for (const auto& [name, verdict] : intent_.verdicts) {
      if (status_.reserved()) draft_.apply(verdict);
    }
  }

  void take_placement() {
    if (!status_.reserved() || status_.evicted()) return;
    if (intent_.placement) status_.admission->place_like(*intent_.placement);
    if (intent_.unplaced && status_.admission->awaits_placement()) {
      draft_.set(names::admitted, as_condition(*intent_.unplaced));
    }
  }

  /// The one path by which an active workload loses its quota.
  void reconcile_attempt() {
    if (const auto rejected = draft_.checks_in(CheckState::Rejected); !rejected.empty()) {
      draft_.mark_for_deactivation("AdmissionCheck", "the rejection of " + rejected);
      return;
    }
    if (const auto expiry = lease_expiry(workload_)) {
      draft_.set(names::fenced, {true, "LeaseEnforced", "It is stopped unless its manager renews its lease"});
      if (is_due(*expiry))
        return draft_.mark_for_deactivation("LeaseExpired", "the end of its manager's lease");
    }
    variants_.follow_family();
    if (!status_.reserved() || status_.evicted()) {
      draft_.absorb_late_retries();
      return;
    }
    if (const auto limit = time_limit(); limit && is_due(*limit)) {
      draft_.mark_for_deactivation(time_limit_exceeded, "exceeding the maximum execution time");
      return;
    }
    const auto timeout = readiness_timeout();
    const bool unready = timeout && is_due(timeout->first);
    const bool refused = intent_.start_refusal && status_.admitted();
    if ((unready || refused) &&
        !draft_.back_off(configuration_.wait_for_pods_ready.value_or(WaitForPodsReady{}).requeuing_strategy)) {
      draft_.mark_for_deactivation("RequeuingLimitExceeded",
                                   "exceeding the maximum number of re-queuing retries");
      return;
    }
    if (const auto retrying = draft_.checks_in(CheckState::Retry); !retrying.empty()) {
      draft_.evict("AdmissionCheck", "", "Evicted due to a retry of " + retrying);
    } else if (refused) {
      draft_.evict("FailedToStart", "", "The API server refuses to start the job: " + *intent_.start_refusal);
    } else if (unready) {
      draft_.evict("PodsReadyTimeout", timeout->second, "Exceeded the PodsReady timeout");
    } else {
      follow_scheduler();
    }
  }

  void follow_scheduler() {
    const auto stop = intent_.requirements ? intent_.requirements->stop : StopPolicy::None;
    if (const auto preempted = due_preemption()) {
      draft_.set(names::preempted, *preempted);
      draft_.evict("Preempted", "", preempted->message);
    } else if (intent_.displacement) {
      draft_.evict(
          "NodeFailures", "",
          fmt::format("No node can take the place of {:.500}", joined(intent_.displacement->lost, ", ")));
    } else if (stop == StopPolicy::HoldAndDrain && status_.admitted()) {
      draft_.evict(intent_.requirements->stop_reason, "", intent_.requirements->stop_message);
    } else if (stop != StopPolicy::None && !status_.admitted() && status_.cluster_name.empty()) {
      draft_.withdraw_reservation({false, "Inadmissible", intent_.requirements->stop_message});
    }
  }

  /// The `Preempted` condition, once the workload has had its minimum run time and its notice.
  std::optional<ConditionState> due_preemption() {
    auto notice = intent_.reprieved ? std::nullopt : preemption_notice_in(status_);
    if (!notice) remove_condition(status_.conditions, names::preemption_notice);
    if (!notice && intent_.preemption) {
      const auto& preempt = *intent_.preemption;
      const auto admitted = draft_.since(names::admitted);
      if (admitted && preempt.min_run_time > Duration{} && !is_due(*admitted + preempt.min_run_time))
        return std::nullopt;
      if (!admitted || preempt.notice == Duration{}) return preempted_condition(preempt);
      notice = {std::chrono::ceil<Seconds>(now_ + preempt.notice), preempted_condition(preempt)};
      draft_.set(names::preemption_notice, as_condition(*notice));
    }
    return notice && is_due(notice->stop) ? std::optional(notice->preempted) : std::nullopt;
  }

  std::optional<Time> time_limit() const {
    return is_variant(workload_) ? std::nullopt : deadline_of(workload_, status_);
  }

  /// When the `waitForPodsReady` timeout expires, and the underlying cause to evict with.
  std::optional<std::pair<Time, const char*>> readiness_timeout() const {
    const auto timeout = readiness_timeout_of(status_, configuration_);
    if (!timeout || is_variant(workload_)) return std::nullopt;
    return {{timeout->deadline, timeout->is_recovery ? "WaitForRecovery" : "WaitForStart"}};
  }

  void plan_timeouts() {
    if (const auto limit = time_limit()) is_due(*limit);
    if (const auto timeout = readiness_timeout()) is_due(timeout->first);
  }

  /// `measurement` is empty in the transition that gives up the quota.
  void wait(const std::optional<Footprint::Measurement>& measurement) {
    requeue();
    const auto* footprint = measurement ? std::get_if<Ref<Footprint>>(&*measurement) : nullptr;
    auto why = why_not_queued({workload_.metadata, workload_.spec, status_}, relatives_);
    if (why && measurement && std::holds_alternative<reason::AwaitingVariants>(*why) &&
        variants_.take_admission())
      return;
    if (!why && measurement && !footprint)
      why = reason::InvalidRequests{std::get<Unmeasurable>(*measurement).message};
    if (!why && intent_.set_aside && !is_due(intent_.set_aside->until))
      why = reason::StatusRefused{intent_.set_aside->refusal};
    if (why) return draft_.set(names::quota_reserved, as_condition(*why));
    if (!footprint || !(intent_.reservation || intent_.pending_reason)) return;
    if (intent_.reservation)
      return draft_.reserve(intent_.reservation->admission, intent_.reservation->over_budget);
    status_.resource_requests = (*footprint)->requests();
    draft_.set(names::quota_reserved, as_condition(*intent_.pending_reason));
    if (!std::holds_alternative<reason::PreemptionGated>(*intent_.pending_reason)) return;
    draft_.set(names::blocked_on_preemption_gates,
               {true, "PreemptionGated", describe(*intent_.pending_reason)});
    if (const auto turn = variants_.turn_to_preempt(); turn && is_due(*turn))
      set_position(*named(status_.preemption_gates, names::variant_preemption_gate), GatePosition::Open, now_);
  }

  void requeue() {
    const auto* requeued = find_condition(status_.conditions, names::requeued);
    const auto held_back = requeued && requeued->status == "False" ? requeued->reason : "";
    const bool deactivated = held_back.starts_with("Deactivated");
    if (!workload_.spec.active) {
      if (!deactivated) draft_.set(names::requeued, {false, "Deactivated", "The workload is deactivated"});
      return;
    }
    if (auto& until = status_.requeue_state.requeue_at; until) {
      if (!is_due(*until)) return;
      until.reset();
    }
    if (deactivated) {
      if (held_back.ends_with(time_limit_exceeded)) status_.accumulated_past_execution_time_seconds.reset();
      draft_.set(names::requeued, {true, "Reactivated", "The workload was reactivated"});
    } else if (held_back.ends_with("QueueStopped")) {
      const auto requirements = variants_.requirements(intent_.requirements);
      if (!requirements || requirements->stop != StopPolicy::None) return;
      const auto kind = held_back.substr(0, held_back.rfind("Stopped"));
      draft_.set(names::requeued, {true, kind + "Restarted", fmt::format("The {} was restarted", kind)});
    } else if (!held_back.empty()) {
      draft_.set(names::requeued, {true, "BackoffFinished", "The workload backoff was finished"});
    }
  }

  const Workload& workload_;
  const Relatives& relatives_;
  const Intent& intent_;
  const Configuration& configuration_;
  Time now_;
  StatusDraft draft_;
  WorkloadStatus& status_;
  VariantSteps variants_;
  std::optional<Time> reconcile_at_;
};

}  // namespace

Transition next_transition(const Workload& workload, const Relatives& relatives, const Intent& intent,
                           const std::optional<Footprint::Measurement>& measurement,
                           const Configuration& configuration, Time now) {
  return StateMachine(workload, relatives, intent, configuration, now).run(measurement);
}

}  // namespace oncue
