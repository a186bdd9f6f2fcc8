#pragma once

#include <set>
#include <utility>

#include "core/common/lookup.hpp"
#include "core/model/quantity.hpp"

namespace oncue {

/// Remembers the closest calls among the needs that were compared with some room. So when the room changes, it
/// tells whether any answer has, without visiting the workloads.
class Thresholds {
 public:
  /// `queue` is the ClusterQueue that asks.
  bool allows(const std::string& resource, Quantity need, Quantity room, const std::string& queue) {
    askers_.insert(queue);
    auto& [most_allowed, least_refused] = calls_[resource];
    if (need <= room)
      most_allowed = std::max(most_allowed, need);
    else
      least_refused = std::min(least_refused, need);
    return need <= room;
  }

  template <class RoomOf>
  bool are_crossed(RoomOf room_of) const {
    return std::ranges::any_of(calls_, [&](const auto& entry) {
      const auto room = room_of(entry.first);
      return entry.second.most_allowed > room || entry.second.least_refused <= room;
    });
  }

  void note_asker(const std::string& queue) { askers_.insert(queue); }

  /// Forgets every answer, and adds the ClusterQueues that must ask again to `queues`.
  void reset(std::set<std::string>& queues) {
    calls_.clear();
    queues.merge(std::exchange(askers_, {}));
  }

 private:
  struct Calls {
    Quantity most_allowed = -Quantity::unbounded();
    Quantity least_refused = Quantity::unbounded();
  };

  std::map<std::string, Calls> calls_;
  std::set<std::string> askers_;
};

}  // namespace oncue
