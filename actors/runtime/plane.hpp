#pragma once

#include <functional>

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

/// The controllers, wired to a store and supervised.
///
/// When one fails they all restart, after a backoff, and rebuild their state from the store. The new ones start
/// only once the old have ended, so the store has every write of the old before it tells the new of anything.
class Plane {
 public:
  /// `on_fatal` is called if the store itself ends.
  Plane(const Environment& environment, const StoreHandle& server, std::function<void()> on_fatal);
  Plane(const Plane&) = delete;
  Plane& operator=(const Plane&) = delete;
  ~Plane();

  /// Ends the controllers, as a failure would.
  void crash_controllers();

 private:
  caf::actor supervisor_;
};

/// Ends an actor when it goes out of scope. An actor holds its own handle, and so would never end by itself.
template <class Interface>
class Owned {
 public:
  explicit Owned(Interface handle) : handle_(std::move(handle)) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { caf::anon_send_exit(handle_, caf::exit_reason::user_shutdown); }

  const Interface& operator*() const { return handle_; }

 private:
  Interface handle_;
};

}  // namespace oncue
