#pragma once

#include <mutex>

#include "actors/support/environment.hpp"
#include "messages/hub.hpp"

namespace oncue {

/// Runs the controllers that the hub has assigned to this process. They end when it is destroyed.
class ControllerHost {
 public:
  ControllerHost(Environment environment, Outlet to_hub)
      : environment_(std::move(environment)), to_hub_(std::move(to_hub)) {}

  /// Starts or ends a controller, or hands it a message. It may be called on any thread.
  void take(Envelope envelope);
  /// Ends each controller of `role`, as if it had thrown.
  void crash(Role role);
  /// Ends them all, and starts no more.
  void stop_all();

 private:
  struct Hosted {
    Role role;
    /// Owns the actor.
    std::function<void(AnyMessage)> deliver;
  };

  void begin(Epoch epoch, Begin order);

  std::mutex mutex_;
  Environment environment_;
  Outlet to_hub_;
  std::map<Epoch, Hosted> hosted_;
};

}  // namespace oncue
