#pragma once

#include "core/quota/workload_state.hpp"

namespace oncue {

/// The running totals that a queue's status shows.
struct QueueTotals {
  /// By flavor.
  using Usage = std::map<std::string, Resources>;

  std::int32_t pending = 0;
  std::int32_t reserving = 0;
  std::int32_t admitted = 0;
  Usage reserved;
  Usage used;

  /// `sign` is 1 to add the workload to the totals, and -1 to remove it.
  void count(const ReservingWorkload& workload, int sign);
  /// What admitted workloads use, over all flavors.
  Resources running() const;
  /// Fills in the counts, and the usage of each resource in `groups`.
  void show(QueueStatus& status, const std::vector<ResourceGroup>& groups, bool with_borrowing) const;
};

/// What an admission charges, over all pod sets and flavors.
Resources total_usage(const Admission& admission);

}  // namespace oncue
