#include "actors/support/alarm.hpp"

#include <utility>

#include <caf/actor_system.hpp>

namespace oncue {

void Alarm::soon() {
  if (!std::exchange(ringing_, true)) post(self_, Wake{});
}

void Alarm::at(Time time) {
  // A long timer is set in stages, because CAF's clock stands still while the machine is suspended.
  constexpr std::chrono::minutes longest{10};
  const auto now = now_();
  if (time <= now) return soon();
  time = std::min(time, now + longest);
  // After the wall clock has jumped ahead, a timer that was set for an earlier time may still be far from
  // firing. So keep it only if it also fires in time by the steady clock.
  constexpr Duration jitter{100};
  const auto rings_at = system_->clock().now() + (time - now);
  if (timer_ && *timer_ <= time && rings_at_ <= rings_at + jitter) return;
  timer_ = time;
  rings_at_ = rings_at;
  post_after(time - now, self_, Wake{time});
}

void Alarm::rang(const Wake& wake) {
  if (!wake.timer) ringing_ = false;
  if (wake.timer == timer_) timer_.reset();
}

}  // namespace oncue
