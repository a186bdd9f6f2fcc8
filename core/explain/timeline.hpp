#pragma once

#include "core/explain/viewer.hpp"

namespace oncue {

/// When a workload runs, or is promised to.
struct TimelineRow {
  enum class State { Running, Promised, Expected };

  Key workload;
  std::string cluster_queue;
  State state = State::Running;
  /// Each is `never` if it is not known.
  Time from;
  Time until;
};

/// The promises in the cohort trees that the viewer uses, the earliest first. Each follows the running workload
/// that it waits for.
std::vector<TimelineRow> timeline_of(const ClusterView& view, const Viewer& viewer);

}  // namespace oncue
