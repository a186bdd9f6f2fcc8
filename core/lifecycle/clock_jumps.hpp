#pragma once

#include <array>
#include <map>

#include "core/model/configuration.hpp"
#include "core/model/workload.hpp"

namespace oncue {

/// A Workload's timers run from timestamps in its status. When the clock steps ahead, this moves those by as
/// much, so that each timer keeps the time that it had left, for this controller and for any that follows it.
class ClockJumps {
 public:
  void add(const Key& workload, Duration jump) { owed_.emplace(workload, Owed{jump}); }
  void forget(const Key& workload) { owed_.erase(workload); }

  /// The status to store before anything else is decided about the workload, if any. It must not be called
  /// while the outcome of a write is unknown.
  std::optional<WorkloadStatus> moved_timers(const Workload& workload, const Configuration& configuration,
                                             Time now);

 private:
  struct Owed {
    Duration jump;
    /// The timestamps as they were first seen after the jump. Only these are moved, so none moves twice.
    std::optional<std::array<Time, 4>> before;
  };

  std::multimap<Key, Owed> owed_;
};

}  // namespace oncue
