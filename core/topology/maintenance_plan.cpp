#include "core/topology/maintenance_plan.hpp"

namespace oncue {

void MaintenancePlan::set(NodeIndex node, std::vector<MaintenanceWindow> windows) {
  windows_.erase(node);
  for (const auto& window : windows) ends_.insert(window.end);
  if (!windows.empty()) windows_.emplace(node, std::move(windows));
}

bool MaintenancePlan::expire(Time now) {
  if (ends_.empty() || *ends_.begin() > now) return false;
  ends_.erase(ends_.begin(), ends_.upper_bound(now));
  for (auto& [node, windows] : windows_)
    std::erase_if(windows, [&](const MaintenanceWindow& window) { return window.end <= now; });
  std::erase_if(windows_, [](const auto& entry) { return entry.second.empty(); });
  return true;
}

ClosedNodes::ClosedNodes(NodeLedger& ledger, const MaintenancePlan& plan, Time from, Time until)
    : ledger_(ledger) {
  const auto is_in_the_way = [&](const MaintenanceWindow& window) { return window.overlaps(from, until); };
  for (const auto& [node, windows] : plan.windows_) {
    if (ledger.marks(node).takes_pods && std::ranges::any_of(windows, is_in_the_way))
      ledger.set_closed(closed_.emplace_back(node), true);
  }
}

ClosedNodes::~ClosedNodes() {
  for (const auto node : closed_) ledger_.set_closed(node, false);
}

}  // namespace oncue
