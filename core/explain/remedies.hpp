#pragma once

#include "core/explain/budget_shortfalls.hpp"
#include "core/explain/shortfalls.hpp"

namespace oncue {

/// A change that gave the workload its quota in a `Trial`.
struct Remedy {
  std::string text;
  /// The edited objects.
  std::vector<Object> objects;
  /// The workloads that would have to end.
  std::vector<Key> ended;
};

/// The smallest change of each type that works. `outlooks` is empty if the workload is not queued.
std::vector<Remedy> find_remedies(const ClusterView& view, const WorkloadStates& states, const Key& workload,
                                  const std::vector<FlavorOutlook>& outlooks, Time now,
                                  const std::vector<BudgetShortfall>& budgets = {});

/// The change that activates the Workload, removes its admission gates and resumes its stopped queues. Its
/// `objects` are empty if none of that is needed. Unlike other remedies, it has not been tested in a `Trial`.
Remedy unblocking(const ClusterView& view, const Key& key);

}  // namespace oncue
