#pragma once

#include "core/common/time.hpp"

// The one ForwardClock of the process. These may be called on any thread.
namespace oncue {

/// It never goes back.
Time wall_clock();
/// The sum of its steps ahead.
Duration wall_clock_skipped();

/// When the machine was booted, by that clock.
Time wall_clock_origin();
/// Carries on from the origin of an earlier run since the same boot, so that a jump ahead in between is known
/// for one. It must come before any actor starts.
void resume_wall_clock(Time origin);

}  // namespace oncue
