#pragma once

#include <cstdint>
#include <random>

namespace oncue {

/// For tests: how often each thing goes wrong, from 0 to 1. The first three strike the controllers' writes.
struct Faults {
  /// The write is turned down although it is not stale.
  double conflict = 0;
  /// The answer says only that it failed. Half the time it was carried out all the same.
  double error = 0;
  double lost_reply = 0;
  /// A controller's news of one kind is held back for up to a second.
  double delayed_watch = 0;
  /// It is held back for up to half a minute. Clients' watches are closed.
  double broken_watch = 0;
};

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  bool chance(double rate) { return rate > 0 && static_cast<double>(below(1'000'000)) < rate * 1e6; }
  std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(bound));
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace oncue
