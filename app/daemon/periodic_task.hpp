#pragma once

#include <functional>
#include <future>

#include <spdlog/logger.h>

namespace oncue {

/// Work that is repeated on a thread of its own, so that a slow API server cannot hold up the caller. A failure
/// is logged.
class PeriodicTask {
 public:
  using Clock = std::chrono::steady_clock;

  PeriodicTask(Clock::duration interval, std::shared_ptr<spdlog::logger> log)
      : interval_(interval), log_(std::move(log)) {}

  /// Does nothing while the last run lasts.
  void start_if_due(std::function<void()> work) {
    if (Clock::now() < due_ ||
        (run_.valid() && run_.wait_for(Clock::duration::zero()) != std::future_status::ready))
      return;
    due_ = Clock::now() + interval_;
    run_ = std::async(std::launch::async, [log = log_, work = std::move(work)] {
      try {
        work();
      } catch (const std::exception& error) {
        log->warn("{}", error.what());
      }
    });
  }

  void make_due() { due_ = {}; }
  void finish() { run_ = {}; }

 private:
  Clock::duration interval_;
  std::shared_ptr<spdlog::logger> log_;
  Clock::time_point due_;
  std::future<void> run_;
};

}  // namespace oncue
