#pragma once

#include "core/model/workload.hpp"

// Fencing. With `workerLostTimeout` set, a job runs on its worker only for as long as the manager renews a
// lease on its Workload's copy, and the manager dispatches it again only once that has run out and its Pods
// have gone.
namespace oncue {

struct LeaseTerms {
  Duration length;
  /// From the loss of the worker until the job may be dispatched again. No renewal is sent after the loss.
  Duration wait;

  /// When a lease that expires at that time is renewed.
  Time renewal_of(Time expiry) const { return expiry - length * 3 / 4; }
};

/// The lease ends early enough for the job to have stopped at the timeout, if the timeout leaves room for that.
LeaseTerms lease_terms(const Workload& original, Duration worker_lost_timeout);

/// When a workload whose worker was lost at `since` is given up there. A job that is known not to be fenced
/// gains nothing from waiting longer than the timeout.
Time redispatch_time(const Workload& original, Time since, Duration worker_lost_timeout);

}  // namespace oncue
