#pragma once

#include <thread>

#include <spdlog/logger.h>

#include "actors/support/watchdog.hpp"

namespace oncue {

/// Ends the process, with code 1, when an actor hangs. A thread cannot be stopped alone, and a process that has
/// died is replaced: by a standby, or by whatever restarts it. Make it before the actor system, whose end waits
/// for every actor.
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
