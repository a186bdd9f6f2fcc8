#pragma once

#include "core/common/time.hpp"

// The one ForwardClock of the process. These may be called on any thread.
namespace oncue {

/// It never goes back.
Time wall_clock();
/// The total by which `wall_clock` has stepped ahead, to follow a system clock that was set.
Duration wall_clock_skipped();

/// When the machine was booted, according to `wall_clock`.
Time wall_clock_origin();
/// Continues from the `wall_clock_origin` of an earlier run since the same boot, so that a jump ahead of the
/// system clock between the runs is detected. Call it before any actor starts.
void resume_wall_clock(Time origin);

}  // namespace oncue
