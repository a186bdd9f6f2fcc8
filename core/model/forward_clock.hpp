#pragma once

#include <algorithm>

#include "core/model/time.hpp"

namespace oncue {

/// The wall clock, except that it never goes back. While the wall clock is behind it, it runs a tenth slower
/// than time does, so a timer that was set before a jump back still rings after about its span.
class ForwardClock {
 public:
  /// `elapsed` is by a clock that nobody sets.
  Time read(Time wall, Duration elapsed) {
    const auto own = agreed_ + (elapsed - agreed_at_) * 9 / 10;
    if (wall < own) return own;
    agreed_at_ = elapsed;
    return agreed_ = wall;
  }

 private:
  Time agreed_;
  Duration agreed_at_{};
};

}  // namespace oncue
