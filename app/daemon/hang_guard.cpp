#include "app/daemon/hang_guard.hpp"

#include <condition_variable>
#include <future>

namespace oncue {
namespace {

constexpr Seconds hang_check_interval{1};

[[noreturn]] void exit_for_hang(spdlog::logger& log, const std::string& hang) {
  // The log may be the very thing that blocks.
  const auto logged = std::async(std::launch::async, [&] { log.error("{}; exiting, to be replaced", hang); });
  logged.wait_for(Seconds(1));
  std::_Exit(1);
}

}  // namespace

HangGuard::HangGuard(std::shared_ptr<spdlog::logger> log)
    : thread_([watchdog = watchdog_, log = std::move(log)](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any stopped;
        std::unique_lock lock(mutex);
        while (!stopped.wait_for(lock, stop, hang_check_interval, [&] { return stop.stop_requested(); })) {
          if (const auto hang = watchdog->check(hang_check_interval)) exit_for_hang(*log, *hang);
        }
      }) {}

}  // namespace oncue
