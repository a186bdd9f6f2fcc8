#pragma once

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>

#include "actors/runtime/wall_clock.hpp"
#include "actors/support/environment.hpp"

// The two ways to run actors.
namespace oncue {

/// Runs actors on threads, by the wall clock. Its destructor waits for every actor to end.
class ThreadedSystem {
 public:
  /// With `networked` it can have links to other processes. It opens no port either way.
  explicit ThreadedSystem(bool networked = false);
  Environment environment(Configuration configuration, std::shared_ptr<spdlog::logger> log);
  /// Returns once every actor has ended.
  void await_actors() const { system_.await_all_actors_done(); }

 private:
  caf::actor_system_config settings_;
  caf::actor_system system_;
};

/// Runs actors one message at a time on the caller's thread, by a clock that moves only when it is told to.
class VirtualSystem {
 public:
  static constexpr Time epoch{std::chrono::sys_days{std::chrono::year{2026} / 1 / 1}};

  explicit VirtualSystem(Time begin = epoch);
  VirtualSystem(const VirtualSystem&) = delete;
  VirtualSystem& operator=(const VirtualSystem&) = delete;
  ~VirtualSystem();

  Environment environment(Configuration configuration, std::shared_ptr<spdlog::logger> log);
  Time now() const;

  /// How many actors have a message waiting.
  std::size_t ready() const;
  /// Lets the ready actor with the index `choice` handle one message.
  void step(std::size_t choice = 0);
  void run_until_idle();

  std::optional<Time> next_timer() const;
  /// Moves the clock, and queues the messages of the timers that fall due. It runs nothing.
  void move_clock_to(Time time);
  /// Lets time pass, and runs all that falls due meanwhile.
  void run_for(Duration span);

 private:
  Time as_time(caf::actor_clock::time_point point) const;

  Time begin_;
  caf::actor_system_config settings_;
  mutable caf::actor_system system_;
};

}  // namespace oncue
