#pragma once

#include <thread>

#include <spdlog/logger.h>

#include "actors/support/watchdog.hpp"

namespace oncue {

/// Exits the process with code 1 when an actor hangs. A single thread cannot be killed, whereas a dead process
/// is replaced by a standby or restarted.
///
/// Construct it before the actor system, so that it still watches while the system's destructor waits for every
/// actor.
class HangGuard {
 public:
  explicit HangGuard(std::shared_ptr<spdlog::logger> log);

  /// For the environment of the actors that it is to watch.
  const std::shared_ptr<Watchdog>& watchdog() const { return watchdog_; }

 private:
  std::shared_ptr<Watchdog> watchdog_ = std::make_shared<Watchdog>(Watchdog::Limits());
  std::jthread thread_;
};

}  // namespace oncue
