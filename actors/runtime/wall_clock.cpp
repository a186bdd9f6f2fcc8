#include "actors/runtime/wall_clock.hpp"

#include <ctime>
#include <mutex>

#include "core/common/forward_clock.hpp"

namespace oncue {
namespace {

std::mutex process_clock_mutex;
ForwardClock process_clock;

/// Unlike the steady clock, it counts on while the machine is suspended.
Duration time_since_boot() {
  timespec since{};
  clock_gettime(CLOCK_BOOTTIME, &since);
  return Seconds(since.tv_sec) + std::chrono::floor<Duration>(std::chrono::nanoseconds(since.tv_nsec));
}

}  // namespace

Time wall_clock() {
  const std::scoped_lock lock(process_clock_mutex);
  return process_clock.read(std::chrono::floor<Duration>(std::chrono::system_clock::now()), time_since_boot());
}

Duration wall_clock_skipped() {
  const std::scoped_lock lock(process_clock_mutex);
  return process_clock.skipped();
}

Time wall_clock_origin() {
  wall_clock();
  const std::scoped_lock lock(process_clock_mutex);
  return *process_clock.origin();
}

void resume_wall_clock(Time origin) {
  // If the system clock has jumped back, accept it as it is. That only makes running timers late.
  const auto earlier = std::min(origin, wall_clock_origin());
  const std::scoped_lock lock(process_clock_mutex);
  process_clock = ForwardClock(earlier);
}

}  // namespace oncue
