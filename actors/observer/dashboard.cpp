#include "actors/observer/dashboard.hpp"

#include "core/quota/budgets.hpp"

namespace oncue {
namespace {

bool concerns(const Viewer& viewer, const BudgetSpec& budget, const Catalog& catalog) {
  // A budget for some users alone is shown only where it also names the queues, or every team would see it.
  const bool is_personal = names_no_queue(budget) && !budget.users.empty();
  const auto covers_queue = [&](const auto& entry) {
    const auto& [key, local] = entry;
    const Consumer consumer{key.namespace_, key.name, local->spec.cluster_queue,
                            budget.users.empty() ? "" : budget.users.front()};
    return viewer.sees(key.namespace_) && covers(budget, consumer, catalog.lineage(key).cohort_names);
  };
  return !viewer.namespaces || (!is_personal && std::ranges::any_of(catalog.local_queues, covers_queue));
}

}  // namespace

Json list_budgets(const ClusterView& view, const Viewer& viewer) {
  auto rows = Json::array();
  for (const auto& [key, budget] : view.catalog.budgets) {
    if (!concerns(viewer, budget->spec, view.catalog)) continue;
    for (const auto& [resource, hours] : budget->spec.hours) {
      rows.push_back({{"name", key.name},
                      {"resource", resource},
                      {"hours", hours.approximate()},
                      {"spent", spent_in(budget->status, resource).approximate() / 3600},
                      {"committed", committed_in(budget->status, resource).approximate() / 3600},
                      {"until", format_time(budget->status.period_end)}});
    }
  }
  return rows;
}

std::set<std::string> namespaces_with_work(const ClusterView& view) {
  std::set<std::string> found;
  for (const auto& [key, local] : view.catalog.local_queues) found.insert(key.namespace_);
  for (auto at = view.workloads.begin(); at != view.workloads.end();
       at = view.workloads.lower_bound({at->first.namespace_ + '\0'}))
    found.insert(at->first.namespace_);
  return found;
}

}  // namespace oncue
