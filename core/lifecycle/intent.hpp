#pragma once

#include "core/lifecycle/reports.hpp"
#include "core/quota/decisions.hpp"

namespace oncue {

/// The API server's error, and the time until which the workload is not scheduled because of it.
struct SetAside {
  std::string refusal;
  Time until;
};

/// The results that the scheduler and the other controllers want for a workload's present attempt to run. Each
/// is a final value, and never a step such as "add one". The workload controller applies it until the stored
/// Workload shows it, so a failed write loses nothing and a repeated write is harmless. Every pending workload
/// has one, so its larger parts are kept out of line, and are null while unset.
struct Intent {
  Ref<Reserve> reservation;
  Ref<PendingReason> pending_reason;
  Ref<Preempt> preemption;
  Ref<PodSetCounts> shrink_to;
  Ref<Admission> placement;
  /// Why the pods cannot be placed yet, and the decision to evict the workload for lost nodes.
  Ref<PendingReason> unplaced;
  Ref<Displace> displacement;
  /// Null until the scheduler has sent them. The workload is not admitted meanwhile, or it could skip a check.
  Ref<QueueRequirements> requirements;

  /// The scheduler has withdrawn its latest preemption.
  bool reprieved = false;
  bool stopped = false;
  std::optional<bool> pods_ready;
  std::optional<bool> pods_missing;
  Ref<std::string> start_refusal;
  std::optional<std::vector<ReclaimablePod>> reclaimable;
  std::map<std::string, AdmissionCheckState> verdicts;
  Ref<Dispatch> dispatch;

  // These are kept when the workload gains or loses quota.
  Ref<End> ending;
  std::optional<std::int32_t> priority;
  /// Set while the API server keeps refusing to store the status. The workload is not scheduled meanwhile, or
  /// it would tie up quota that it cannot use.
  Ref<SetAside> set_aside;
};

}  // namespace oncue
