#pragma once

#include "tests/simulation/simulation.hpp"

namespace oncue::test {

/// Like `simulate`, for a MultiKueue manager and three workers.
SimulationResult simulate_clusters(std::uint64_t seed);

}  // namespace oncue::test
