#pragma once

#include "core/scheduling/scheduler.hpp"
#include "core/shadow/dry_run.hpp"

namespace oncue {

/// What a scheduler does for one pending workload.
struct Choice {
  std::optional<Admission> admission;
  std::set<Key> victims;
  /// Why it waits, if that is known.
  Ref<PendingReason> reason;
};

/// Asks oncue's scheduler about one workload at a time. That scheduler knows the workloads that hold quota and
/// no pending ones, so its answer does not depend on the order of a queue, and is quick.
class Chooser {
 public:
  /// `cluster` must outlive this object.
  explicit Chooser(const DryRun& cluster) : cluster_(cluster), scheduler_(cluster.view().configuration) {}

  /// Call it once `cluster` has observed the change.
  void observe(const Change& change, Time now);
  /// What oncue would do for `workload`, if it were pending and the workloads in `assumed` had those states.
  Choice choose(const Workload& workload, const std::map<Key, WorkloadState>& assumed, Time now);
  /// Drops the scheduler's output, which would otherwise pile up between calls of `choose`.
  void settle(Time now) { decide({}, {}, now); }

 private:
  void put(const Key& key, WorkloadState state);
  /// Runs the scheduler until it has nothing more to decide, and then restores the true states of `touched` and
  /// of every workload that a decision has changed.
  Choice decide(const Key& workload, std::set<Key> touched, Time now);

  const DryRun& cluster_;
  Scheduler scheduler_;
};

}  // namespace oncue
