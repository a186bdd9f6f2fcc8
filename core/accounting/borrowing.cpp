#include "core/accounting/borrowing.hpp"

#include <cmath>

#include "core/common/lookup.hpp"

namespace oncue {

double BorrowingHistory::Curve::integral(Time time) const {
  const auto after = std::ranges::upper_bound(points_, time, {}, &Point::time);
  if (after == points_.begin()) return 0;
  const auto& point = *std::prev(after);
  return point.before + point.share * static_cast<double>(Period{point.time, time}.seconds());
}

Quantity BorrowingHistory::Curve::borrowed(Quantity amount, const Period& period) const {
  const auto seconds = amount.approximate() * (integral(period.end) - integral(period.start));
  const auto thousandths = static_cast<Quantity::Billionths>(std::round(seconds * 1000));
  return std::min(Quantity::of_billionths(thousandths * (Quantity::one / 1000)), amount * period.seconds());
}

void BorrowingHistory::count(const RecordedAttempt& attempt, int sign) {
  auto& slots = queues_[attempt.cluster_queue];
  const auto end = attempt.ending ? attempt.ending->at : never;
  for (auto step = attempt.steps.begin(); step != attempt.steps.end() && step->from < end; ++step) {
    const auto until = std::next(step) == attempt.steps.end() ? end : std::min(std::next(step)->from, end);
    for (const auto& [slot, amount] : step->amounts) {
      auto& steps = slots[slot];
      steps[std::max(step->from, forgotten_before_)].usage_change += amount * sign;
      if (until != never) steps[std::max(until, forgotten_before_)].usage_change -= amount * sign;
    }
  }
}

void BorrowingHistory::set_quota(const std::string& name, const ClusterQueue* queue, Time now) {
  auto& slots = queues_[name];
  const auto time = std::max(as_stored(now), forgotten_before_);
  for (auto& [slot, steps] : slots) steps[time].quota = Quantity::unbounded();
  for (const auto& [slot, quota] : queue ? borrowing_thresholds(*queue) : FlavorAmounts{})
    slots[slot][time].quota = quota;
}

void BorrowingHistory::forget_before(Time time) {
  forgotten_before_ = std::max(forgotten_before_, as_stored(time));
  for (auto& [name, slots] : queues_) {
    for (auto& [slot, steps] : slots) {
      Step sum;
      for (; !steps.empty() && steps.begin()->first <= forgotten_before_; steps.erase(steps.begin())) {
        const auto& [change, quota] = steps.begin()->second;
        sum = {sum.usage_change + change, quota ? quota : sum.quota};
      }
      if (!sum.usage_change.is_zero() || sum.quota.value_or(Quantity::unbounded()) != Quantity::unbounded())
        steps.emplace(forgotten_before_, sum);
    }
    std::erase_if(slots, [](const auto& entry) { return entry.second.empty(); });
  }
  std::erase_if(queues_, [](const auto& entry) { return entry.second.empty(); });
}

BorrowingHistory::Curve BorrowingHistory::curve(const std::string& queue, const FlavorResource& slot) const {
  Curve curve;
  const auto* slots = lookup(queues_, queue);
  const auto* steps = slots ? lookup(*slots, slot) : nullptr;
  if (!steps) return curve;
  Quantity usage;
  auto quota = Quantity::unbounded();
  double share = 0;
  for (const auto& [time, step] : *steps) {
    usage += step.usage_change;
    quota = step.quota.value_or(quota);
    const auto next = usage > quota ? (usage - quota).approximate() / usage.approximate() : 0;
    if (std::exchange(share, next) != next) curve.points_.push_back({time, curve.integral(time), next});
  }
  return curve;
}

FlavorAmounts borrowing_thresholds(const ClusterQueue& queue) {
  FlavorAmounts quotas;
  if (queue.spec.cohort_name.empty()) return quotas;
  for (const auto& group : queue.spec.resource_groups) {
    for (const auto& flavor : group.flavors) {
      for (const auto& quota : flavor.resources) quotas[{flavor.name, quota.name}] = quota.nominal_quota;
    }
  }
  return quotas;
}

}  // namespace oncue
