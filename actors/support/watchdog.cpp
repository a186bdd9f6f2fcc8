#include "actors/support/watchdog.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <pthread.h>

namespace oncue {

void Watchdog::Activity::begin() {
  clockid_t clock{};
  pthread_getcpuclockid(pthread_self(), &clock);
  cpu_clock_ = clock;
  ++turn_;
}

std::shared_ptr<Watchdog::Activity> Watchdog::watch(std::string actor, std::function<bool()> is_busy) {
  auto activity = std::make_shared<Activity>();
  const std::scoped_lock lock(mutex_);
  watched_.push_back({std::move(actor), activity, std::move(is_busy)});
  return activity;
}

bool Watchdog::are_all_idle() {
  const std::scoped_lock lock(mutex_);
  const auto turns = [this] {
    std::uint64_t sum = 0;
    for (const auto& each : watched_) {
      if (const auto activity = each.activity.lock()) sum += activity->turn_;
    }
    return sum;
  };
  // An actor that is asked late may have sent a message to one that was asked early, and finished.
  const auto before = turns();
  const auto is_any_busy = [this] {
    return std::ranges::any_of(watched_, [](const Watched& each) { return each.is_busy(); });
  };
  return !is_any_busy() && turns() == before;
}

std::optional<std::string> Watchdog::check(Duration interval) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(watched_, [](const Watched& each) { return each.activity.expired(); });
  for (auto& [actor, weak, is_busy, progress] : watched_) {
    const auto activity = weak.lock();
    if (const auto how = activity ? check(*activity, progress, interval) : std::nullopt)
      return fmt::format("the actor {} hangs: one message has {}", actor, *how);
  }
  return std::nullopt;
}

std::optional<std::string> Watchdog::check(const Activity& activity, Progress& progress,
                                           Duration interval) const {
  const auto turn = activity.turn_.load();
  timespec used{};
  if (turn % 2 == 0 || clock_gettime(activity.cpu_clock_, &used) != 0 || activity.turn_ != turn)
    return std::nullopt;
  const auto cpu = Seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
  if (progress.turn != turn) {
    progress = {turn, cpu, cpu};
    return std::nullopt;
  }
  progress.in_all += interval;
  progress.blocked = std::exchange(progress.last_cpu, cpu) == cpu ? progress.blocked + interval : Duration();
  if (progress.blocked >= limits_.blocked) return "been blocked for " + format_age(limits_.blocked);
  if (cpu - progress.first_cpu >= limits_.computing) return "used the CPU for " + format_age(limits_.computing);
  if (progress.in_all >= limits_.in_all) return "taken " + format_age(limits_.in_all);
  return std::nullopt;
}

}  // namespace oncue
