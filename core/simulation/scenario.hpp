#pragma once

#include <functional>

#include "core/accounting/usage_report.hpp"
#include "core/explain/cluster_view.hpp"
#include "core/simulation/traces/trace.hpp"

namespace oncue {

/// The input of one simulation: a cluster, and a trace of jobs to submit to it.
struct Scenario {
  /// Its Workloads are simulated too. One without a run time or a time limit runs for ever.
  ClusterView view;
  Time begin;
  std::vector<TraceJob> jobs;
  /// When the trace's clock shows zero.
  Time zero;
  /// How long pods take to become ready, and to stop once evicted.
  Duration start_time{};
  Duration stop_time{};
  /// If there are any, the simulation ends once each of these workloads has been admitted.
  std::set<Key> until_admitted;
  /// Asked at each instant. The simulation ends if it returns true.
  std::function<bool()> gives_up;
  /// If set, the `Playback` gets a usage report with these keys.
  std::optional<std::vector<Dimension>> usage_by;
  /// Called with the number of jobs that have finished.
  std::function<void(std::size_t)> on_progress;
};

}  // namespace oncue
