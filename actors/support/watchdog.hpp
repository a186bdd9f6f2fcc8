#pragma once

#include <atomic>
#include <ctime>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/common/time.hpp"

namespace oncue {

/// Detects an actor that never finishes handling a message. Each message is judged alone, by the CPU time of
/// its thread, so neither a long backlog nor a slow machine counts as a hang.
class Watchdog {
 public:
  struct Limits {
    /// For how long the thread may use no CPU at all.
    Duration blocked = Seconds(30);
    /// How much CPU time one message may take.
    Duration computing = std::chrono::minutes(2);
    /// How long one message may take altogether. This catches a loop that sleeps.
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

  /// The actor is watched for as long as the result is kept. `is_busy` says, on any thread, whether it is
  /// handling a message or has one waiting.
  std::shared_ptr<Activity> watch(
      std::string actor, std::function<bool()> is_busy = [] { return false; });
  /// Whether there was a moment during the call at which no actor was busy.
  bool are_all_idle();
  /// Says which actor hangs and how, if one does. Each call counts as `interval`, whatever the clock says, so a
  /// process that was frozen as a whole is not taken for hung.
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
    std::function<bool()> is_busy;
    Progress progress;
  };

  std::optional<std::string> check(const Activity& activity, Progress& progress, Duration interval) const;

  Limits limits_;
  std::mutex mutex_;
  std::list<Watched> watched_;
};

}  // namespace oncue
