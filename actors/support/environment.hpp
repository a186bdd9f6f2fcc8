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
};

}  // namespace oncue
