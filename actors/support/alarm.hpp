#pragma once

#include <functional>

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

/// An actor's timer. It sends the actor `Wake`, and merges requests that one message can serve.
class Alarm {
 public:
  Alarm(Handle<Wake> self, const Environment& environment)
      : self_(std::move(self)), now_(environment.now), system_(environment.system) {}

  void soon();
  /// Only the earliest time is kept, so the actor must ask again after each `Wake`.
  void at(Time time);
  void rang(const Wake& wake);

 private:
  Handle<Wake> self_;
  std::function<Time()> now_;
  caf::actor_system* system_;
  bool ringing_ = false;
  std::optional<Time> timer_;
  /// When `timer_` fires, by the steady clock.
  std::chrono::steady_clock::time_point rings_at_;
};

}  // namespace oncue
