#pragma once

#include "core/quota/workload_state.hpp"

namespace oncue {

/// A Workload's next status, and the steps that keep its fields consistent with one another. Which steps to
/// take is for the state machine to say.
class StatusDraft {
 public:
  StatusDraft(const Workload& workload, Time now) : status(workload.status), workload_(workload), now_(now) {}

  WorkloadStatus status;

  void set(std::string_view condition, const ConditionState& state);
  /// When a condition became True, if it is.
  std::optional<Time> since(std::string_view condition) const;
  void set_pods_ready(bool ready);
  void set_pods_missing(bool missing);

  void reserve(const Admission& admission);
  /// Lists the checks that the terms demand, and admits once all are Ready.
  void follow_requirements(const std::optional<QueueRequirements>& requirements);

  /// The job must now stop. The quota stays reserved until `release`.
  void evict(const std::string& reason, const std::string& underlying_cause, const std::string& message);
  void release();
  /// Gives up a reservation under which nothing has run.
  void withdraw_reservation(const ConditionState& why);

  /// Counts a readiness timeout and sets its delay. False if none is left.
  bool back_off(const RequeuingStrategy& strategy);
  /// The first of two steps, because `spec.active` takes a write of its own.
  void mark_for_deactivation(const std::string& reason, const std::string& message);
  void deactivate();

  void apply(const AdmissionCheckState& verdict);
  /// The checks in a state with their messages, as one phrase. Empty if there are none.
  std::string checks_in(CheckState state) const;
  /// Honours the delay of a Retry that found no attempt to end, without counting it again.
  void absorb_late_retries();

 private:
  void delay_until(Time time);
  void honour_delay(const AdmissionCheckState& retry);
  void reset(AdmissionCheckState& check) const;
  void end_admission();

  const Workload& workload_;
  Time now_;
};

}  // namespace oncue
