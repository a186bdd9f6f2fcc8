#include "core/simulation/traces/playback.hpp"

#include <cmath>

#include "core/common/lookup.hpp"

namespace oncue {

std::optional<Duration> Fate::last_start() const {
  const auto last = std::find_if(stints.rbegin(), stints.rend(), [](const Stint& each) { return each.start; });
  return last == stints.rend() ? std::nullopt : last->start;
}

std::int64_t Fate::evictions() const { return std::ranges::count(stints, true, &Stint::evicted); }

std::optional<Duration> Fate::wait() const {
  if (stints.empty()) return std::nullopt;
  Duration total{};
  auto since = submit;
  for (const auto& stint : stints) {
    total += std::max(stint.admitted - since, Duration{});
    since = stint.end.value_or(since);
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
  for (const auto& fate : playback.fates) {
    for (const auto& stint : fate.stints) {
      const auto from = position(stint.admitted);
      const auto to = position(stint.end.value_or(playback.end));
      for (const auto& [resource, amount] : *stint.usage) {
        auto& curve = curves[fate.cluster_queue][resource];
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
  for (const auto& fate : playback.fates) {
    auto& queue = queues[fate.cluster_queue];
    ++queue.jobs;
    queue.unfinished += fate.finish ? 0 : 1;
    queue.evictions += fate.evictions();
    if (const auto wait = fate.wait()) queue.waits.push_back(*wait);
    for (const auto& stint : fate.stints) {
      if (stint.evicted && stint.start && stint.end) queue.lost += *stint.end - *stint.start;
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
