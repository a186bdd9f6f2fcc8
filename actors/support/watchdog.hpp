#pragma once

#include <atomic>
#include <ctime>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/common/time.hpp"

namespace oncue {

/// Finds an actor that never finishes a message. A long backlog is no hang, and neither is a slow machine: each
/// message is judged alone, and by what its thread does meanwhile.
class Watchdog {
 public:
  struct Limits {
    /// For how long the thread may use no CPU at all.
    Duration blocked = Seconds(30);
    /// How much CPU it may use.
    Duration computing = std::chrono::minutes(2);
    /// This catches a loop that sleeps.
    Duration in_all = std::chrono::minutes(10);
  };

  /// An actor calls these around each message, on the thread that handles it.
  class Activity {
   public:
    void begin();
    void end() { ++turn_; }

   private:
    friend Watchdog;
    /// Odd during a message.
    std::atomic<std::uint64_t> turn_ = 0;
    std::atomic<clockid_t> cpu_clock_ = 0;
  };

  explicit Watchdog(Limits limits) : limits_(limits) {}

  /// The actor is watched for as long as the result is kept.
  std::shared_ptr<Activity> watch(std::string actor);
  /// Says which actor hangs and how, if one does. Time is counted in calls, each for `interval`, so a process
  /// that was frozen as a whole is not blamed.
  std::optional<std::string> check(Duration interval);

 private:
  /// What has been seen of one message.
  struct Progress {
    std::uint64_t turn = 0;
    std::chrono::nanoseconds first_cpu{};
    std::chrono::nanoseconds last_cpu{};
    Duration blocked{};
    Duration in_all{};
  };

  struct Watched {
    std::string actor;
    std::weak_ptr<Activity> activity;
    Progress progress;
  };

  std::optional<std::string> check(const Activity& activity, Progress& progress, Duration interval) const;

  Limits limits_;
  std::mutex mutex_;
  std::list<Watched> watched_;
};

}  // namespace oncue
