#include "core/simulation/traces/playback.hpp"

#include <cmath>

#include "core/common/lookup.hpp"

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

std::optional<Duration> QueueSummary::wait_at(double quantile) const {
  if (waits.empty()) return std::nullopt;
  const auto rank = static_cast<std::size_t>(std::ceil(quantile * static_cast<double>(waits.size()) - 1e-9));
  return waits[std::clamp<std::size_t>(rank, 1, waits.size()) - 1];
}

UsageCurves usage_over_time(const Playback& playback, std::size_t periods) {
  UsageCurves curves;
  for (const auto& [queue, quota] : playback.quotas) {
    for (const auto& [resource, amount] : quota) curves[queue][resource].resize(periods);
  }
  const auto length = static_cast<double>(std::max(playback.end - playback.begin, Duration(1)).count());
  const auto position = [&](Duration time) {
    return std::clamp(static_cast<double>((time - playback.begin).count()) / length, 0.0, 1.0) *
           static_cast<double>(periods);
  };
  for (const auto& history : playback.histories) {
    for (const auto& attempt : history.attempts) {
      const auto from = position(attempt.admitted);
      const auto to = position(attempt.end.value_or(playback.end));
      for (const auto& [resource, amount] : *attempt.usage) {
        auto& curve = curves[history.cluster_queue][resource];
        curve.resize(periods);
        for (auto period = static_cast<std::size_t>(from); static_cast<double>(period) < to; ++period) {
          const auto start = static_cast<double>(period);
          curve[period] += amount.approximate() * (std::min(to, start + 1) - std::max(from, start));
        }
      }
    }
  }
  return curves;
}

std::map<std::string, QueueSummary> summarise(const Playback& playback) {
  std::map<std::string, QueueSummary> queues;
  for (const auto& history : playback.histories) {
    auto& queue = queues[history.cluster_queue];
    ++queue.jobs;
    queue.unfinished += history.finish ? 0 : 1;
    queue.evictions += history.evictions();
    queue.timed_out += history.timed_out ? 1 : 0;
    if (const auto wait = history.wait()) queue.waits.push_back(*wait);
    for (const auto& attempt : history.attempts) {
      if (attempt.evicted && attempt.start && attempt.end) queue.lost += *attempt.end - *attempt.start;
    }
  }
  for (const auto& [name, curves] : usage_over_time(playback, 1)) {
    for (const auto& [resource, mean] : curves) {
      const auto quota = value_of(value_of(playback.quotas, name), resource);
      if (!quota.is_zero()) queues[name].use[resource] = mean.front() / quota.approximate();
    }
  }
  for (auto& [name, queue] : queues) std::ranges::sort(queue.waits);
  return queues;
}

}  // namespace oncue
