#pragma once

#include <cstdint>
#include <random>

namespace oncue {

/// Fault injection for tests: the probability of each fault. The first three affect controllers' writes.
struct Faults {
  /// The write gets a conflict although its resourceVersion is current.
  double conflict = 0;
  /// The outcome is reported as unknown. Half the time the write was carried out.
  double error = 0;
  double lost_reply = 0;
  /// A controller's watch of one kind is delayed by up to a second.
  double delayed_watch = 0;
  /// A controller's watch of one kind is delayed by up to half a minute. HTTP clients' watches are closed.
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
