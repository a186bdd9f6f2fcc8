#include "core/explain/budget_shortfalls.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/quota/budgets.hpp"

namespace oncue {

std::vector<BudgetShortfall> budget_shortfalls(const ClusterView& view, const PendingWorkload& pending,
                                               const std::string& cluster_queue, Time now) {
  const auto consumer = consumer_of(pending, cluster_queue);
  const auto cohorts = view.catalog.lineage(cluster_queue).cohort_names;
  std::vector<BudgetShortfall> found;
  for (const auto& [key, budget] : view.catalog.budgets) {
    const auto period = period_at(budget->spec, now);
    if (!covers(budget->spec, consumer, cohorts) || now >= period.end) continue;
    const auto seconds =
        Period{std::max(now, period.start), now + pending.limit.left.value_or(Duration{})}.seconds();
    for (const auto& [resource, amount] : full_request(*pending.footprint)) {
      if (amount.is_zero() || !budget->spec.hours.contains(resource)) continue;
      const auto remaining = remaining_in(*budget, resource, now);
      if (amount * seconds > remaining || (remaining.is_zero() && now >= period.start))
        found.push_back({budget, resource, amount * seconds, remaining});
    }
  }
  return found;
}

std::string describe(const BudgetShortfall& shortfall) {
  const auto& [budget, resource, needed, remaining] = shortfall;
  const auto hours = [&](Quantity seconds) { return format_hours(shortfall.resource, seconds); };
  return fmt::format(
      "{}{}: {}, and {} of its {} hours are neither spent nor committed", resource,
      budget->spec.flavors.empty() ? "" : " in flavor " + joined(budget->spec.flavors, " or "),
      needed.is_zero() ? "has no time limit" : fmt::format("needs {} hours for its time limit", hours(needed)),
      hours(remaining), hours(as_seconds(budget->spec.hours.at(resource))));
}

}  // namespace oncue
