#include "core/scheduling/queues/local_queue_usage.hpp"

#include "core/common/lookup.hpp"
#include "core/scheduling/queues/usage_history.hpp"

namespace oncue {

void LocalQueueUsage::open(const LocalQueue& queue, Time now) {
  const auto& stored = queue.status.fair_sharing;
  auto& usage = records_[queue.metadata.key()].usage;
  usage = stored && stored->admission_fair_sharing_status ? *stored->admission_fair_sharing_status
                                                          : ConsumedUsage{.last_update = as_stored(now)};
  if (settings_) plan_sample(queue.metadata.key());
}

void LocalQueueUsage::close_if_unused(const Key& queue, const Catalog& catalog) {
  const auto* record = lookup(records_, queue);
  if (record && record->members.empty() && !catalog.local_queues.contains(queue)) records_.erase(queue);
}

double LocalQueueUsage::weighted_usage(const Key& queue, const Catalog& catalog) const {
  const auto object = value_of(catalog.local_queues, queue);
  return oncue::weighted_usage(at(queue).usage, object ? object->spec.fair_sharing.weight : Quantity::of(1),
                               *settings_);
}

void LocalQueueUsage::charge_entry(const Key& queue, const Admission& admission, Time now) {
  auto& usage = records_.at(queue).usage;
  if (usage.consumed_resources.empty()) usage.last_update = as_stored(now);
  add_entry_penalty(usage, total_usage(admission), *settings_);
  plan_sample(queue);
}

void LocalQueueUsage::plan_sample(const Key& queue) {
  samples_.emplace(at(queue).usage.last_update + settings_->usage_sampling_interval, queue);
}

std::vector<Key> LocalQueueUsage::sample(Time now) {
  std::vector<Key> moved;
  while (!samples_.empty() && samples_.begin()->first <= as_stored(now)) {
    const auto [due, queue] = std::move(samples_.extract(samples_.begin()).value());
    auto* record = lookup(records_, queue);
    if (!record || due != record->usage.last_update + settings_->usage_sampling_interval) continue;
    if (record->usage.consumed_resources.empty() && record->totals.reserving == 0) continue;
    record->usage = sampled(record->usage, record->totals.running(), now, *settings_);
    plan_sample(queue);
    moved.push_back(queue);
  }
  return moved;
}

std::optional<Time> LocalQueueUsage::next_sample() const {
  if (samples_.empty()) return std::nullopt;
  return std::chrono::ceil<Seconds>(samples_.begin()->first);
}

}  // namespace oncue
