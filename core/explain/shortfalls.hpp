#pragma once

#include "core/explain/trial.hpp"

namespace oncue {

struct Holder {
  Key workload;
  std::string cluster_queue;
  Quantity amount;
  std::int32_t priority = 0;
  /// Why the workload in question may not preempt it.
  std::string shield;
};

/// How one resource stands in one flavor.
struct Room {
  std::string resource;
  Quantity requested;
  Quantity available;
  /// What the queue could have if nothing ran.
  Quantity ceiling;
  /// The ClusterQueue or cohort whose limit binds.
  Subject bound_by;
  bool by_borrowing_limit = false;
  Quantity limit;
  /// Unused, but kept back by the lending limits of others.
  Quantity withheld;
  /// The largest first. Empty unless it is short.
  std::vector<Holder> holders;

  Quantity shortfall() const { return excess(requested, available); }
};

struct FlavorOutlook {
  std::string flavor;
  /// The position of its resource group.
  std::size_t group = 0;
  /// Why the pods cannot use it at all, if so.
  std::string mismatch;
  std::vector<Room> rooms;
};

/// The least that a workload can be admitted with.
Resources least_request(const Footprint& footprint);

/// Reads the books of a scheduler that has the reservations. Empty if the ClusterQueue does not exist.
std::vector<FlavorOutlook> outlook_of(const PendingWorkload& pending, const std::string& cluster_queue,
                                      const Scheduler& scheduler, const Configuration& configuration);

}  // namespace oncue
