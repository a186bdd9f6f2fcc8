#pragma once

#include "core/lifecycle/reports.hpp"
#include "core/quota/decisions.hpp"

namespace oncue {

struct SetAside {
  std::string refusal;
  Time until;
};

/// What the deciders want for a workload's present attempt, in absolute values. It is applied to the stored
/// Workload again and again, until that shows it: so it is neither lost with a failed write, nor applied twice.
struct Intent {
  std::optional<Admission> admission;
  Ref<PendingReason> pending_reason;
  Ref<Preempt> preemption;
  std::optional<Admission> placement;
  /// Why there is no placement yet, and why the one that it has cannot be kept.
  Ref<PendingReason> unplaced;
  Ref<Displace> displacement;
  /// Unknown until the scheduler has spoken, and nothing is admitted meanwhile.
  std::optional<QueueRequirements> requirements;

  bool stopped = false;
  std::optional<bool> pods_ready;
  std::optional<bool> pods_missing;
  std::optional<std::string> start_refusal;
  std::optional<std::vector<ReclaimablePod>> reclaimable;
  std::map<std::string, AdmissionCheckState> verdicts;

  // These outlast the attempt.
  std::optional<ConditionState> ending;
  std::optional<std::int32_t> priority;
  /// While the API server refuses to store its status, it is set aside, so that it holds no quota meanwhile.
  std::optional<SetAside> set_aside;
};

}  // namespace oncue
