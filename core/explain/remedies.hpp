#pragma once

#include "core/explain/budget_shortfalls.hpp"
#include "core/explain/shortfalls.hpp"

namespace oncue {

/// A change that gave the workload its quota in a `Trial`.
struct Remedy {
  /// What to do with `objects`. It names no other workload.
  std::string text;
  /// The edited objects.
  std::vector<Object> objects;
  /// The workloads that would have to end.
  std::vector<Key> ended;
};

/// What is known of why a workload waits. All of it is empty if the workload is not queued.
struct Lacks {
  std::vector<FlavorOutlook> flavors;
  std::vector<BudgetShortfall> budgets;
  /// If `oncue/max-per-user` holds it back: its user's workloads that hold the resource, the largest first.
  std::vector<Key> held_by_user;
};

/// The smallest change of each type that works, and that someone could sensibly make.
std::vector<Remedy> find_remedies(const ClusterView& view, const WorkloadStates& states, const Key& workload,
                                  const Lacks& lacks, Time now);

/// The change that activates the Workload, removes its admission gates and resumes its stopped queues. Its
/// `objects` are empty if none of that is needed. Unlike other remedies, it has not been tested in a `Trial`.
Remedy unblocking(const ClusterView& view, const Key& key);

}  // namespace oncue
