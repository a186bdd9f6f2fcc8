#pragma once

#include "core/scheduling/cycle/cycle_context.hpp"

namespace oncue {

/// Why a workload of a queue that has had its cycle waits at this moment, with the amounts that it lacks.
PendingReason live_reason(ClusterQueueState& queue, const PendingWorkload& pending,
                          const CycleContext& context);

/// Tells the workload controller why each pending workload waits, and which admission checks and stop policy
/// apply to each workload. Every such decision costs a status write, so it makes one only if the reason has
/// changed.
class PendingReasons {
 public:
  PendingReasons(const Catalog& catalog, WorkloadCache& cache, const UsageLimits& limits)
      : catalog_(catalog), cache_(cache), limits_(limits) {}

  /// Appends `Unfit` for the workloads of a queue that has had its cycle.
  void report(ClusterQueueState& queue, std::vector<Decision>& decisions);

  void recheck(Key workload) { unchecked_.insert(std::move(workload)); }
  void recheck_all();
  /// Appends `Restate` for rechecked workloads that hold quota, and `Unfit` for those whose LocalQueue is
  /// missing or stopped. No cycle sees either.
  void report_rechecked(std::vector<Decision>& decisions);

 private:
  void report(WorkloadCache::Entry& entry, Ref<PendingReason> why, std::vector<Decision>& decisions) const;

  const Catalog& catalog_;
  WorkloadCache& cache_;
  const UsageLimits& limits_;
  std::set<Key> unchecked_;
};

}  // namespace oncue
