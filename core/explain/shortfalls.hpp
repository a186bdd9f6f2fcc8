#pragma once

#include "core/explain/trial.hpp"

namespace oncue {

/// A workload that holds some of the quota that the explained workload lacks.
struct Holder {
  Key workload;
  std::string cluster_queue;
  Quantity amount;
  std::int32_t priority = 0;
  /// Why the explained workload may not preempt this one.
  std::string why_not_preemptible;
};

/// The holders in one ClusterQueue.
struct Team {
  std::string cluster_queue;
  Quantity amount;
  std::vector<const Holder*> holders;
};

/// A workload's request for one resource in one flavor, compared with the available quota.
struct ResourceFit {
  std::string resource;
  Quantity requested;
  Quantity available;
  /// What the queue could have if nothing ran.
  Quantity ceiling;
  /// The ClusterQueue or cohort whose quota or `borrowingLimit` determines `available`.
  Subject bound_by;
  bool by_borrowing_limit = false;
  Quantity limit;
  /// Quota that is unused, but that others' `lendingLimit` keeps back.
  Quantity withheld;
  /// The largest first. Empty unless there is a shortfall.
  std::vector<Holder> holders;

  /// More than `requested` if the limit is exceeded already, as after a quota was lowered.
  Quantity shortfall() const { return excess(requested, available); }
  /// The largest first.
  std::vector<Team> teams() const;
};

/// How well a pending workload fits one flavor of its ClusterQueue.
struct FlavorOutlook {
  std::string flavor;
  /// The position of its resource group.
  std::size_t group = 0;
  /// Why the pods cannot use it at all, if so.
  std::string mismatch;
  std::vector<ResourceFit> rooms;
};

/// The smallest total request with which a workload can be admitted, using each pod set's `minCount`.
Resources least_request(const Footprint& footprint);

/// Reads the quota usage from `scheduler`, which must already know the current reservations. Empty if the
/// ClusterQueue does not exist.
std::vector<FlavorOutlook> outlook_of(const PendingWorkload& pending, const std::string& cluster_queue,
                                      const Scheduler& scheduler, const Configuration& configuration, Time now);

}  // namespace oncue
