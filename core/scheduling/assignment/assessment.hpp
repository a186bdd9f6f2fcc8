#pragma once

#include "core/scheduling/cycle/cycle_state.hpp"

namespace oncue {

/// For a workload whose namespace the queue selects.
Assessment assess(const CycleState& cycle);

}  // namespace oncue
