#include "actors/support/store_shutdown.hpp"

#include <condition_variable>
#include <future>
#include <thread>

namespace oncue {

bool stop_writes(const Handle<StopWrites>& store, Watchdog& controllers, Duration limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  const auto finished = std::make_shared<std::promise<void>>();
  const auto done = finished->get_future();
  post(store, StopWrites{[finished] { finished->set_value(); }});
  if (done.wait_until(deadline) != std::future_status::ready) return false;
  // Controllers in other processes do not acknowledge the outcomes.
  std::this_thread::sleep_for(Duration(100));
  while (!controllers.are_all_idle() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(Duration(10));
  return true;
}

void write_events(const Handle<WriteEvents>& store, spdlog::logger& log) {
  // config/deployment.yaml gives the Pod 300 s.
  constexpr Seconds longest{280};
  constexpr Seconds patience{5};
  struct Progress {
    std::mutex mutex;
    std::condition_variable changed;
    std::optional<std::size_t> left;
  };
  const auto progress = std::make_shared<Progress>();
  post(store, WriteEvents{[progress](std::size_t left) {
         const std::scoped_lock lock(progress->mutex);
         progress->left = left;
         progress->changed.notify_one();
       }});
  const auto deadline = std::chrono::steady_clock::now() + longest;
  std::unique_lock lock(progress->mutex);
  for (auto seen = decltype(progress->left){}; seen != 0; seen = progress->left) {
    const bool moved = progress->changed.wait_for(lock, patience, [&] { return progress->left != seen; });
    if (!moved || std::chrono::steady_clock::now() > deadline)
      return log.warn("dropped {} Event(s): they could not be written before the stop",
                      progress->left.value_or(0));
    if (!seen && progress->left > 1000) log.info("writing the {} Events that still wait", *progress->left);
  }
}

}  // namespace oncue
