#include "core/scheduling/queues/usage_history.hpp"

#include <cmath>
#include <limits>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

/// The part of the average that a span of time replaces.
Quantity turnover(Duration span, const AdmissionFairSharing& settings) {
  const double half_lives = std::chrono::duration<double>(span) / settings.usage_half_life_time;
  return Quantity::of(std::llround((1 - std::exp2(-half_lives)) * 1e9)) / 1'000'000'000;
}

}  // namespace

ConsumedUsage sampled(const ConsumedUsage& past, const Resources& running, Time now,
                      const AdmissionFairSharing& settings) {
  ConsumedUsage usage{.last_update = std::max(as_stored(now), past.last_update)};
  const auto replaced = turnover(usage.last_update - past.last_update, settings);
  auto& consumed = usage.consumed_resources;
  for (const auto& [name, amount] : past.consumed_resources)
    consumed[name] = amount * (Quantity::of(1) - replaced);
  // Drop tiny amounts, or an idle queue's status would be rewritten for ever. The bound is what one sample adds
  // for a thousandth of a unit, so that the least use still adds up under a long half-life.
  const auto least = turnover(settings.usage_sampling_interval, settings) / 1000;
  std::erase_if(consumed,
                [&](const auto& entry) { return entry.second <= least && !running.contains(entry.first); });
  for (const auto& [name, amount] : running) consumed[name] += amount * replaced;
  return usage;
}

void add_entry_penalty(ConsumedUsage& usage, const Resources& requests, const AdmissionFairSharing& settings) {
  const auto part = turnover(settings.usage_sampling_interval, settings);
  for (const auto& [name, amount] : requests) usage.consumed_resources[name] += amount * part;
}

double weighted_usage(const ConsumedUsage& usage, Quantity queue_weight, const AdmissionFairSharing& settings) {
  if (queue_weight.is_zero()) return std::numeric_limits<double>::infinity();
  double total = 0;
  for (const auto& [name, amount] : usage.consumed_resources) {
    const auto* weight = lookup(settings.resource_weights, name);
    total += amount.approximate() * (weight ? *weight : 1);
  }
  return total / queue_weight.approximate();
}

}  // namespace oncue
