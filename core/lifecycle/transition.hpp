#pragma once

#include "core/lifecycle/intent.hpp"
#include "core/model/edit.hpp"

namespace oncue {

struct Transition {
  /// Empty if the Workload is as it should be.
  std::optional<WorkloadControllerEdit> edit;
  /// When time alone will call for another.
  std::optional<Time> reconcile_at;
};

/// The workload state machine: the one write that moves a stored Workload towards what is intended and what is
/// due. `measurement` is needed while it holds no quota.
Transition next_transition(const Workload& workload, const Intent& intent,
                           const std::optional<Footprint::Measurement>& measurement,
                           const Configuration& configuration, Time now);

/// When an admitted workload reaches its time limit, if it has one.
std::optional<Time> deadline_of(const WorkloadSpec& spec, const WorkloadStatus& status);

/// Why a workload without quota is not asking for any, if so.
std::optional<PendingReason> why_withdrawn(const Workload& workload);

/// When a workload that still holds quota was evicted or deleted.
std::optional<Time> stopping_since(const Workload& workload);

}  // namespace oncue
