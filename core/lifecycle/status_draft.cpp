#include "core/lifecycle/status_draft.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/lifecycle/preemption_gates.hpp"
#include "core/model/elastic.hpp"

namespace oncue {

void StatusDraft::set(std::string_view condition, const ConditionState& state) {
  set_condition(status.conditions, condition, state, now_, workload_.metadata.generation);
}

std::optional<Time> StatusDraft::since(std::string_view condition) const {
  const auto* found = if_true(status.conditions, condition);
  return found ? std::optional(found->last_transition_time) : std::nullopt;
}

void StatusDraft::set_pods_ready(bool ready) {
  const auto* before = find_condition(status.conditions, names::pods_ready);
  if (ready == holds(status.conditions, names::pods_ready)) return;
  if (!ready) return set(names::pods_ready, {false, "WaitForRecovery", "At least one pod is no longer ready"});
  const bool recovered = before && before->reason == "WaitForRecovery";
  set(names::pods_ready, {true, recovered ? "Recovered" : "Started", "All pods are ready"});
}

void StatusDraft::set_pods_missing(bool missing) {
  const auto* type = names::waiting_for_replacement_pods;
  if (missing == holds(status.conditions, type)) return;
  if (!missing) return set(type, {false, "PodsReady", "The group has all its Pods"});
  const auto* eviction = if_true(status.conditions, names::evicted);
  set(type, eviction ? ConditionState{true, eviction->reason, eviction->message}
                     : ConditionState{true, "PodsFailed", "The group lacks some of its Pods"});
}

void StatusDraft::reserve(const Admission& admission, const std::string& over_budget) {
  status.admission = admission;
  // Another controller may have ended the last attempt, and left this behind.
  status.cluster_name.clear();
  status.resource_requests.clear();
  unblock("QuotaReserved");
  if (!over_budget.empty())
    set(names::over_budget,
        {true, "Preemptible",
         fmt::format("It does not fit in Budget {}, so it counts as having the lowest priority", over_budget)});
  set(names::quota_reserved,
      {true, "QuotaReserved", "Quota reserved in ClusterQueue " + admission.cluster_queue});
  for (const auto* type : {names::evicted, names::preempted}) {
    if (const auto* past = if_true(status.conditions, type))
      set(type, {false, "QuotaReserved", "Previously: " + past->message});
  }
}

void StatusDraft::follow_requirements(const Ref<QueueRequirements>& requirements) {
  if (!status.reserved()) end_admission();
  if (!requirements) return;
  knows_checks_ = true;
  if (requirements->is_within_budget) remove_condition(status.conditions, names::over_budget);
  auto& checks = status.admission_checks;
  std::erase_if(checks,
                [&](const AdmissionCheckState& check) { return !contains(requirements->checks, check.name); });
  for (const auto& name : requirements->checks) {
    if (!named(checks, name)) checks.push_back({.name = name, .last_transition_time = as_stored(now_)});
  }
}

void StatusDraft::admit_if_ready(const Workload* predecessor) {
  if (!knows_checks_ || !status.reserved() || status.evicted() || !status.checks_passed() ||
      status.admission->awaits_placement() || holds(status.conditions, names::deactivation_target))
    return;
  // Its job is being stopped. A slice would also take the place of a running one.
  if (workload_.metadata.deletion_timestamp && !status.admitted()) return;
  const ConditionState admitted{true, "Admitted", "The workload is admitted"};
  if (status.admitted() || !predecessor || !predecessor->status.admitted())
    return set(names::admitted, admitted);
  const auto& earlier = predecessor->status;
  for (const auto* type : {names::admitted, names::pods_ready}) {
    remove_condition(status.conditions, type);
    if (const auto* condition = find_condition(earlier.conditions, type))
      status.conditions.emplace_back(*condition).observed_generation = workload_.metadata.generation;
  }
  set(names::admitted, admitted);
  status.accumulated_past_execution_time_seconds = earlier.accumulated_past_execution_time_seconds;
}

void StatusDraft::unblock(const std::string& reason) {
  if (const auto* blocked = if_true(status.conditions, names::blocked_on_preemption_gates))
    set(names::blocked_on_preemption_gates, {false, reason, "Previously: " + blocked->message});
}

void StatusDraft::end_admission() {
  remove_condition(status.conditions, names::over_budget);
  const auto admitted = since(names::admitted);
  if (admitted) {
    auto& seconds = status.accumulated_past_execution_time_seconds;
    const auto ran = std::chrono::floor<Seconds>(std::max(now_ - *admitted, Duration::zero()));
    seconds = static_cast<std::int32_t>(std::min<std::int64_t>(seconds.value_or(0) + ran.count(), INT32_MAX));
  }
  if (find_condition(status.conditions, names::admitted)) {
    set(names::admitted, {false, "NoReservation", "The workload has no reservation"});
  }
  if (find_condition(status.conditions, names::pods_ready)) {
    set(names::pods_ready, {false, "WaitForStart", "Not all pods are ready or succeeded"});
  }
}

void StatusDraft::evict(const std::string& reason, const std::string& underlying_cause,
                        const std::string& message) {
  remove_condition(status.conditions, names::preemption_notice);
  unblock(reason);
  status.nominated_cluster_names.clear();
  for (auto& gate : status.preemption_gates) set_position(gate, GatePosition::Closed, now_);
  const bool names_cause = reason == "Deactivated" && !underlying_cause.empty();
  set(names::evicted,
      {true, names_cause ? fmt::format("{}DueTo{}", reason, underlying_cause) : reason, message});
  auto& evictions = status.scheduling_stats.evictions;
  auto counted = std::ranges::find_if(evictions, [&](const EvictionCount& each) {
    return each.reason == reason && each.underlying_cause == underlying_cause;
  });
  if (counted == evictions.end()) counted = evictions.insert(counted, {reason, underlying_cause});
  ++counted->count;
  for (auto& check : status.admission_checks) {
    if (check.state == CheckState::Retry) {
      honour_delay(check);
      check.retry_count = check.retry_count.value_or(0) + 1;
    } else if (check.state != CheckState::Pending) {
      check.retry_count.reset();
    }
    reset(check);
  }
}

void StatusDraft::release() {
  const auto eviction = *if_true(status.conditions, names::evicted);
  const bool blameless = contains(std::array{"Preempted", "NodeFailures", "FlavorDrained", "BudgetExhausted",
                                             "FlavorMigration", "VariantEvicted"},
                                  eviction.reason);
  set(names::requeued, {blameless, eviction.reason, eviction.message});
  withdraw_reservation({false, "Pending", eviction.message});
  if (std::exchange(status.cluster_name, {}).empty()) return;
  remove_condition(status.conditions, names::fenced);
  // On the next worker the job starts from the beginning.
  status.reclaimable_pods.clear();
}

void StatusDraft::withdraw_reservation(const ConditionState& why) {
  status.admission.reset();
  status.nominated_cluster_names.clear();
  set(names::quota_reserved, why);
  for (auto& check : status.admission_checks) {
    if (check.state == CheckState::Ready) reset(check);
  }
}

bool StatusDraft::back_off(const RequeuingStrategy& strategy) {
  const auto count = status.requeue_state.count.value_or(0) + 1;
  if (count > strategy.backoff_limit_count.value_or(count)) return false;
  status.requeue_state.count = count;
  const auto delay =
      backoff(Seconds(strategy.backoff_base_seconds), Seconds(strategy.backoff_max_seconds), count);
  // Up to a hundredth more, drawn from the UID, so that workloads that failed together do not return together.
  const auto draw = std::hash<std::string>{}(workload_.metadata.uid + std::to_string(count)) % 1000;
  delay_until(now_ + delay + delay * static_cast<std::int64_t>(draw) / 100'000);
  return true;
}

void StatusDraft::mark_for_deactivation(const std::string& reason, const std::string& message) {
  set(names::deactivation_target, {true, reason, message});
}

void StatusDraft::deactivate() {
  std::string cause;
  std::string message = "The workload is deactivated";
  if (const auto* target = if_true(status.conditions, names::deactivation_target)) {
    cause = target->reason;
    message += " due to " + target->message;
  }
  if (!status.evicted() || !cause.empty()) evict("Deactivated", cause, message);
  remove_condition(status.conditions, names::deactivation_target);
  // A reactivated workload starts with its backoff and retry counts at zero.
  status.requeue_state = {};
  for (auto& check : status.admission_checks) {
    if (check.state >= CheckState::Retry) reset(check);
    check.retry_count.reset();
  }
}

void StatusDraft::apply(const Dispatch& dispatch) {
  auto& cluster = status.cluster_name;
  auto& nominated = status.nominated_cluster_names;
  if (!status.reserved()) return;
  if (dispatch.cluster == "" && !cluster.empty()) {
    // An evicted Workload keeps the name until `release`.
    if (workload_.metadata.deletion_timestamp) return cluster.clear();
    if (!status.evicted())
      evict("AdmissionCheck", "", fmt::format("Its job no longer runs on the worker {}", cluster));
  }
  if (status.evicted()) return;
  if (dispatch.fenced && !cluster.empty()) set(names::fenced, *dispatch.fenced);
  const auto chosen = dispatch.cluster.value_or("");
  if (cluster.empty() && !chosen.empty() && (contains(nominated, chosen) || predecessor_of(workload_))) {
    cluster = chosen;
    nominated.clear();
    // The worker has placed the Pods, on Nodes that this cluster does not have.
    status.admission->mark_placed();
  }
  if (cluster.empty() && dispatch.nominated) nominated = *dispatch.nominated;
}

void StatusDraft::apply(const AdmissionCheckState& verdict) {
  auto* check = named(status.admission_checks, verdict.name);
  if (!check) return;
  if (status.evicted()) {
    if (verdict.state != CheckState::Retry) return;
    honour_delay(verdict);
    check->retry_count = verdict.retry_count;
    return;
  }
  const auto before = std::exchange(*check, verdict);
  check->retry_count = before.retry_count;
  if (before.state == verdict.state) check->last_transition_time = before.last_transition_time;
}

std::string StatusDraft::checks_in(CheckState state) const {
  std::vector<std::string> parts;
  for (const auto& check : status.admission_checks) {
    if (check.state != state) continue;
    parts.push_back(
        fmt::format("admission check {}{}{}", check.name, check.message.empty() ? "" : ": ", check.message));
  }
  return joined(parts, "; ");
}

void StatusDraft::absorb_late_retries() {
  for (auto& check : status.admission_checks) {
    if (check.state != CheckState::Retry) continue;
    honour_delay(check);
    reset(check);
  }
}

void StatusDraft::delay_until(Time time) {
  auto& until = status.requeue_state.requeue_at;
  if (as_stored(time) > now_) until = std::max(as_stored(time), until.value_or(Time{}));
}

void StatusDraft::honour_delay(const AdmissionCheckState& retry) {
  delay_until(retry.last_transition_time + Seconds(retry.requeue_after_seconds.value_or(0)));
}

void StatusDraft::reset(AdmissionCheckState& check) const {
  if (check.state == CheckState::Pending) return;
  check = {.name = check.name,
           .message = "Reset to Pending for a new attempt",
           .last_transition_time = as_stored(now_),
           .requeue_after_seconds = check.requeue_after_seconds,
           .retry_count = check.retry_count};
}

}  // namespace oncue
