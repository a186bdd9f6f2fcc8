#pragma once

#include "core/lifecycle/reports.hpp"
#include "core/quota/workload_state.hpp"

namespace oncue {

/// A Workload's next status, with operations that keep its fields consistent with one another.
/// `next_transition` decides which operations to apply.
class StatusDraft {
 public:
  StatusDraft(const Workload& workload, Time now) : status(workload.status), workload_(workload), now_(now) {}

  WorkloadStatus status;

  void set(std::string_view condition, const ConditionState& state);
  /// When a condition became True, if it is.
  std::optional<Time> since(std::string_view condition) const;
  void set_pods_ready(bool ready);
  void set_pods_missing(bool missing);

  /// `over_budget` is that of the `Reserve` decision.
  void reserve(const Admission& admission, const std::string& over_budget);
  /// Makes `admissionChecks` list the required checks. Null means that they are not known yet.
  void follow_requirements(const Ref<QueueRequirements>& requirements);
  /// Sets `Admitted` if the required checks are known, and all are Ready. A slice takes over the times of its
  /// running `predecessor`, so that growing renews neither a time limit nor a minimum run time.
  void admit_if_ready(const Workload* predecessor);

  /// Sets `Evicted`, which tells the job to stop. The quota stays reserved until `release`.
  void evict(const std::string& reason, const std::string& underlying_cause, const std::string& message);
  void release();
  /// Clears the admission without an eviction, so nothing may be running under it.
  void withdraw_reservation(const ConditionState& why);

  /// Increments `requeueState.count` and sets `requeueAt`. Returns false if `backoffLimitCount` is used up.
  bool back_off(const RequeuingStrategy& strategy);
  /// Sets `DeactivationTarget`. `spec.active` is not in the status, so a second write clears that.
  void mark_for_deactivation(const std::string& reason, const std::string& message);
  void deactivate();

  /// Sets the fields that say where the job runs, as far as the status still allows.
  void apply(const Dispatch& dispatch);
  void apply(const AdmissionCheckState& verdict);
  /// The checks in a state with their messages, as one phrase. Empty if there are none.
  std::string checks_in(CheckState state) const;
  /// Handles checks that say Retry when the workload has no quota or is already evicted: applies their delay,
  /// and resets them without raising `retryCount`.
  void absorb_late_retries();

 private:
  void delay_until(Time time);
  void honour_delay(const AdmissionCheckState& retry);
  void reset(AdmissionCheckState& check) const;
  void end_admission();
  void unblock(const std::string& reason);

  const Workload& workload_;
  Time now_;
  bool knows_checks_ = false;
};

}  // namespace oncue
