#pragma once

#include <algorithm>

#include "core/common/time.hpp"

namespace oncue {

/// The time of day, counted by a monotonic clock. It never goes back.
///
/// A jump of the wall clock is ignored until it has lasted for `patience`, so one that is soon undone has no
/// effect. Then a jump ahead is followed in one step, which `skipped` reports so that running timers can be
/// moved with it. After a jump back this clock runs a tenth slower, until the two agree.
class ForwardClock {
 public:
  static constexpr std::chrono::minutes patience{5};

  /// Carries on from the `origin` of an earlier run, which must have used the same monotonic clock.
  constexpr explicit ForwardClock(std::optional<Time> origin = std::nullopt) noexcept : origin_(origin) {}

  /// `elapsed` is the reading of the monotonic clock.
  Time read(Time wall, Duration elapsed) {
    const auto by_wall = wall - elapsed;
    if (!origin_) origin_ = by_wall;
    if (std::chrono::abs(by_wall - wall_origin_) > tolerance) {
      wall_origin_ = by_wall;
      follows_from_ = elapsed + patience;
    }
    if (elapsed >= follows_from_) follow(elapsed);
    return *origin_ + elapsed;
  }

  /// The sum of the steps ahead so far.
  Duration skipped() const { return skipped_; }
  /// The time at which `elapsed` was zero.
  std::optional<Time> origin() const { return origin_; }

 private:
  static constexpr Seconds tolerance{1};

  void follow(Duration elapsed) {
    const auto lag = wall_origin_ - *origin_;
    if (lag > tolerance) {
      skipped_ += lag;
      origin_ = wall_origin_;
    } else if (lag < Duration::zero()) {
      const auto tenth = (elapsed - follows_from_) / 10;
      follows_from_ += tenth * 10;
      *origin_ -= std::min(tenth, -lag);
    }
  }

  std::optional<Time> origin_;
  Time wall_origin_;
  Duration follows_from_{};
  Duration skipped_{};
};

}  // namespace oncue
