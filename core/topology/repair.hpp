#pragma once

#include "core/topology/gangs.hpp"

namespace oncue {

struct Repair {
  /// The lowest domains in which pods have lost their room.
  std::vector<std::string> lost;
  /// With other domains in their place. Empty if there is no spare room that keeps the pods as close as they
  /// required.
  std::optional<Admission> admission;
};

/// Finds other room for the pods that have lost theirs, and moves no other pod. Its room must be booked.
Repair repair(NodeCache& node_cache, const Key& workload, Admission admission,
              const std::vector<NodeNeeds>& needs);

/// The admission without the room of pods that have finished. Empty if there is none, or if it is not known
/// which it is: that takes a running Pod for each pod that is still needed.
std::optional<Admission> without_finished_pods(const NodeCache& node_cache, const Key& workload,
                                               Admission admission);

/// Whether a pod set is placed in several domains, with room for more pods than it still needs.
bool has_spare_room(const Admission& admission);

}  // namespace oncue
