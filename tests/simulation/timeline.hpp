#pragma once

#include <map>

#include "actors/api_server/database.hpp"
#include "actors/api_server/faults.hpp"
#include "actors/runtime/systems.hpp"
#include "tests/simulation/planner.hpp"

namespace oncue::test {

/// Runs a simulation's actors in a random order, together with what it has planned, and writes its trace.
class Timeline {
 public:
  /// `audit` is called after each message. Now and then a message takes up to `longest_step`.
  Timeline(Time begin, Duration longest_step, Dice& dice, std::string& trace, std::function<void()> audit);

  Time now() const { return system.now(); }
  void note(const std::string& line);
  /// Its lines go into the trace after `prefix`. An error is a violation.
  std::shared_ptr<spdlog::logger> log(const std::string& prefix = "");

  void plan(Time time, std::function<void()> work) { plans_.emplace(time, std::move(work)); }
  void after(Duration delay, std::function<void()> work) { plan(now() + delay, std::move(work)); }
  Planner planner();
  std::optional<Time> last_plan() const;

  /// Runs until no message is left, and carries out no plan.
  void deliver_all();
  /// Runs until no message is left, and no timer or plan up to `end`.
  void run_until(Time end);

  VirtualSystem system;

 private:
  void step();

  Time begin_;
  Duration longest_step_;
  Dice& dice_;
  std::string& trace_;
  std::function<void()> audit_;
  std::shared_ptr<bool> has_error_ = std::make_shared<bool>();
  std::multimap<Time, std::function<void()>> plans_;
};

/// The commits after `seen`, oldest first and without Events. Moves `seen` past them.
std::vector<Revision> take_revisions(const Database& database, Version& seen);

/// Each kind of fault is left out in two draws of five.
Faults draw_faults(Dice& dice);

}  // namespace oncue::test
