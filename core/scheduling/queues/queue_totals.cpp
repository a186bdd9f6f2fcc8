#include "core/scheduling/queues/queue_totals.hpp"

#include <algorithm>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

void adjust(QueueTotals::Usage& usage, const Admission& admission, int sign) {
  for (const auto& assignment : admission.pod_set_assignments) {
    for (const auto& [resource, flavor] : assignment.flavors) {
      auto& amounts = usage[flavor];
      const auto total = amounts.try_emplace(resource).first;
      total->second += value_of(assignment.resource_usage, resource) * sign;
      if (total->second.is_zero()) amounts.erase(total);
    }
  }
}

std::vector<FlavorUsage> listed(const QueueTotals::Usage& usage, const std::vector<ResourceGroup>& groups,
                                bool with_borrowing) {
  std::vector<FlavorUsage> flavors;
  for (const auto& group : groups) {
    for (const auto& flavor : group.flavors) {
      const auto amounts = value_of(usage, flavor.name);
      auto& resources = flavors.emplace_back(FlavorUsage{flavor.name}).resources;
      for (const auto& quota : flavor.resources) {
        auto& resource = resources.emplace_back(ResourceUsage{quota.name, value_of(amounts, quota.name)});
        if (with_borrowing) resource.borrowed = excess(resource.total, quota.nominal_quota);
      }
      std::ranges::sort(resources, {}, &ResourceUsage::name);
    }
  }
  return flavors;
}

}  // namespace

void QueueTotals::count(const ReservingWorkload& workload, int sign) {
  reserving += sign;
  adjust(reserved, workload.admission, sign);
  if (!workload.admitted) return;
  admitted += sign;
  adjust(used, workload.admission, sign);
}

Resources QueueTotals::running() const {
  Resources total;
  for (const auto& [flavor, amounts] : used) add(total, amounts);
  return total;
}

void QueueTotals::show(QueueStatus& status, const std::vector<ResourceGroup>& groups,
                       bool with_borrowing) const {
  status.pending_workloads = pending;
  status.reserving_workloads = reserving;
  status.admitted_workloads = admitted;
  status.flavors_reservation = listed(reserved, groups, with_borrowing);
  status.flavors_usage = listed(used, groups, with_borrowing);
}

Resources total_usage(const Admission& admission) {
  Resources total;
  for (const auto& assignment : admission.pod_set_assignments) add(total, assignment.resource_usage);
  return total;
}

}  // namespace oncue
