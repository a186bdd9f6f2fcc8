#pragma once

#include <functional>

#include "core/explain/cluster_view.hpp"
#include "core/simulation/traces/trace.hpp"

namespace oncue {

/// What a rehearsal plays.
struct Scenario {
  /// The Workloads that it has are played too. Without a run time or a limit, one runs for ever.
  ClusterView view;
  Time begin;
  std::vector<TraceJob> jobs;
  /// When the trace's clock shows zero.
  Time zero;
  /// How long pods take to become ready, and to stop once evicted.
  Duration start_time{};
  Duration stop_time{};
  /// The rehearsal ends once this workload is admitted.
  std::optional<Key> until_admitted;
  /// Is told how many of the jobs have finished.
  std::function<void(std::size_t)> on_progress;
};

}  // namespace oncue
