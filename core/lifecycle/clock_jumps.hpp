#pragma once

#include <array>
#include <map>

#include "core/model/configuration.hpp"
#include "core/model/workload.hpp"

namespace oncue {

/// A Workload's timeouts and backoff run from timestamps in its status. When the clock jumps ahead, this moves
/// those timestamps by as much, so that no timer fires early. They are stored, so this holds after a restart
/// too.
class ClockJumps {
 public:
  void add(const Key& workload, Duration jump) { owed_.emplace(workload, Owed{jump}); }
  void forget(const Key& workload) { owed_.erase(workload); }

  /// The status with moved timestamps, to be stored before any other transition. Empty if none needs moving. It
  /// must not be called while the outcome of a write is unknown, or it could miss a timestamp that the write
  /// stored.
  std::optional<WorkloadStatus> moved_timers(const Workload& workload, const Configuration& configuration,
                                             Time now);

 private:
  struct Owed {
    Duration jump;
    /// The timestamps as they were first seen after the jump. Only these are moved, so none moves twice.
    std::optional<std::array<Time, 5>> before;
  };

  std::multimap<Key, Owed> owed_;
};

}  // namespace oncue
