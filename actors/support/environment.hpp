#pragma once

#include <functional>
#include <memory>

#include <caf/fwd.hpp>
#include <spdlog/logger.h>

#include "core/model/configuration.hpp"

namespace prometheus {
class Registry;
}

namespace oncue {

class Watchdog;

/// What every actor is given. None knows whether its clock is real.
struct Environment {
  caf::actor_system* system = nullptr;
  std::function<Time()> now;
  std::shared_ptr<spdlog::logger> log;
  Configuration configuration;
  /// Called on the thread of an actor that has thrown, just before it ends. It may be empty.
  std::function<void(const std::exception&)> on_failure;
  /// Null to measure nothing.
  std::shared_ptr<prometheus::Registry> meters;
  /// Null to watch nothing.
  std::shared_ptr<Watchdog> watchdog;
  /// How far `now` has stepped ahead in all, to follow a wall clock that was set. Empty if it never can.
  std::function<Duration()> skipped;
};

}  // namespace oncue
