#include "actors/support/alarm.hpp"

#include <utility>

namespace oncue {

void Alarm::soon() {
  if (!std::exchange(ringing_, true)) post(self_, Wake{});
}

void Alarm::at(Time time) {
  // A long timer is set in stages, so that it follows a change of the wall clock.
  constexpr std::chrono::minutes longest{10};
  const auto now = now_();
  if (time <= now) return soon();
  time = std::min(time, now + longest);
  if (timer_ && *timer_ <= time) return;
  timer_ = time;
  post_after(time - now, self_, Wake{time});
}

void Alarm::rang(const Wake& wake) {
  if (!wake.timer) ringing_ = false;
  if (wake.timer == timer_) timer_.reset();
}

}  // namespace oncue
