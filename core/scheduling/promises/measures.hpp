#pragma once

#include "core/scheduling/assignment/nomination.hpp"
#include "core/scheduling/promises/timeline.hpp"

namespace oncue {

/// The promise of a nomination that is viable at `cycle.now`: when it starts, whom it waits for, and what it
/// leaves spare. The `planned` ledgers must show that time, by which the workloads of `past` have ended. `now`
/// is the real time.
Promise measure_promise(const CycleState& cycle, Promise::Kind kind, const Nomination& nomination,
                        std::span<const Timeline::End> past, Time now);

}  // namespace oncue
