#pragma once

#include "core/simulation/scenario.hpp"
#include "core/simulation/traces/playback.hpp"

namespace oncue {

/// Runs the real scheduler and workload controller on virtual time, and plays the jobs and their checks, which
/// pass at once. All that happens at one instant is known before the scheduler decides. The fates are those of
/// the jobs, and then of the view's Workloads.
Playback run_simulator(const Scenario& scenario);

/// The view, with all that its KaiwoQueueConfig declares, if it has one. Throws BadInput.
ClusterView with_declarations(ClusterView view);

}  // namespace oncue
