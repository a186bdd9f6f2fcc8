#pragma once

#include "core/simulation/scenario.hpp"
#include "core/simulation/traces/playback.hpp"

namespace oncue {

/// Runs the real scheduler and workload controller on virtual time, with simulated jobs and admission checks
/// that pass at once. The scheduler learns all that happens at one instant before it decides. The result's
/// `histories` has the scenario's jobs first, and then the view's unfinished Workloads.
Playback run_simulator(const Scenario& scenario);

/// Returns `view` with the objects that the flavor syncer would make for its KaiwoQueueConfig, if it has one.
/// Throws BadInput.
ClusterView with_declarations(ClusterView view);

}  // namespace oncue
