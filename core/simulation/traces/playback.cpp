#include "core/simulation/traces/playback.hpp"

namespace oncue {

std::optional<Duration> JobHistory::last_start() const {
  const auto last =
      std::find_if(attempts.rbegin(), attempts.rend(), [](const Attempt& each) { return each.start; });
  return last == attempts.rend() ? std::nullopt : last->start;
}

std::int64_t JobHistory::evictions() const { return std::ranges::count(attempts, true, &Attempt::evicted); }

std::optional<Duration> JobHistory::wait() const {
  if (attempts.empty()) return std::nullopt;
  Duration total{};
  auto since = submit;
  for (const auto& attempt : attempts) {
    total += std::max(attempt.admitted - since, Duration{});
    since = attempt.end.value_or(since);
  }
  return total;
}

}  // namespace oncue
