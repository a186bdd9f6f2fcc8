#pragma once

#include "core/explain/shortfalls.hpp"

namespace oncue {

/// A change that was tried on the scheduler, and gave the workload its quota.
struct Remedy {
  std::string text;
  /// As they would then be.
  std::vector<Object> objects;
  /// The workloads that would have to end.
  std::vector<Key> ended;
};

/// The least of each sort of change that works. `outlooks` is empty if the workload is in no line.
std::vector<Remedy> find_remedies(const ClusterView& view, const WorkloadStates& states, const Key& workload,
                                  const std::vector<FlavorOutlook>& outlooks, Time now);

/// Lifts what users have put in its way: deactivation, gates and stopped queues. It has no objects if there is
/// nothing to lift, and is not tried.
Remedy unblocking(const ClusterView& view, const Key& key);

}  // namespace oncue
