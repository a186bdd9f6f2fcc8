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

class ApiTransport;
class Watchdog;

/// What every actor is given. An actor cannot tell whether `now` is real or virtual time.
struct Environment {
  caf::actor_system* system = nullptr;
  std::function<Time()> now;
  std::shared_ptr<spdlog::logger> log;
  Configuration configuration;
  /// Called on the thread of an actor that has thrown, just before it ends. It may be empty.
  std::function<void(const std::exception&)> on_failure;
  /// Null to record no metrics.
  std::shared_ptr<prometheus::Registry> meters;
  /// Null to detect no hangs.
  std::shared_ptr<Watchdog> watchdog;
  /// The total by which `now` has stepped ahead to follow a system clock that was set. Empty if it never steps.
  std::function<Duration()> skipped;
  /// Makes a client of the worker cluster in a kubeconfig, or throws BadInput. Empty where there is no other
  /// cluster, as in a forecast.
  std::function<std::shared_ptr<ApiTransport>(const std::string&)> dial_worker;
};

}  // namespace oncue
