#pragma once

#include "core/topology/gangs.hpp"

namespace oncue {

struct Repair {
  /// Empty if no host is lost.
  std::vector<std::string> lost_hosts;
  /// With other hosts in their place. Empty if there is no spare room that keeps the pods as close as they
  /// required.
  std::optional<Admission> admission;
};

/// Replaces the hosts that a workload has lost, and moves no other pod. Its room must be booked.
Repair repair(Fleet& fleet, const Key& workload, Admission admission, const std::vector<NodeNeeds>& needs);

}  // namespace oncue
