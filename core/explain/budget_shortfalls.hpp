#pragma once

#include "core/explain/cluster_view.hpp"

namespace oncue {

/// What a pending workload lacks of one resource of a Budget, by that Budget's status. In resource-seconds.
struct BudgetShortfall {
  Ref<Budget> budget;
  std::string resource;
  /// Zero for a workload without a time limit, which needs any remainder.
  Quantity needed;
  Quantity remaining;
};

std::vector<BudgetShortfall> budget_shortfalls(const ClusterView& view, const PendingWorkload& pending,
                                               const std::string& cluster_queue, Time now);
std::string describe(const BudgetShortfall& shortfall);

}  // namespace oncue
