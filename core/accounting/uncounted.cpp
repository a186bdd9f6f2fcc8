#include "core/accounting/uncounted.hpp"

namespace oncue {
namespace {

/// Calls `visit` with each step, each amount that it held, and each part of a day for which it was.
template <class Visit>
void for_each_holding(const RecordedAttempt& attempt, const AttemptProgress& progress, const Period& bounds,
                      Visit visit) {
  for (std::size_t index = 0; index < progress.steps; ++index) {
    const auto& step = attempt.steps[index];
    const auto until = index + 1 < progress.steps ? attempt.steps[index + 1].from : never;
    for (auto rest = Period{step.from, std::min(until, progress.until)}.within(bounds); !rest.empty();) {
      const auto part = rest.within(period_of(day_of(rest.start)));
      for (const auto& [slot, amount] : step.amounts) visit(step, slot, amount, part);
      rest.start = part.end;
    }
  }
}

}  // namespace

AttemptProgress AttemptProgress::at(const RecordedAttempt& attempt, Time instant) {
  const auto& steps = attempt.steps;
  if (attempt.ending && attempt.ending->noted <= instant)
    return {steps.size(), attempt.ending->at, attempt.ending->evicted};
  const auto known = std::ranges::find_if(steps, [&](const auto& each) { return each.noted > instant; });
  return {static_cast<std::size_t>(known - steps.begin()), known == steps.begin() ? attempt.start : instant};
}

Period difference(const RecordedAttempt& attempt, const AttemptProgress& counted, const AttemptProgress& next) {
  Period span{std::min(counted.until, next.until), std::max(counted.until, next.until)};
  if (counted.steps != next.steps)
    span.start = std::min(span.start, attempt.steps[std::min(counted.steps, next.steps)].from);
  if (counted.lost != next.lost) span.start = attempt.start;
  return span;
}

void Charger::charge(const Consumer& consumer, const RecordedAttempt& attempt, const AttemptProgress& counted,
                     const AttemptProgress& next, const Period& days) {
  const auto changed =
      difference(attempt, {counted.steps, counted.until}, {next.steps, next.until}).within(days);
  Consumer on_worker;
  const auto payer_of = [&](const RecordedAttempt::Step& step) -> const Consumer& {
    if (step.cluster.empty()) return consumer;
    on_worker = consumer;
    on_worker.cluster = step.cluster;
    return on_worker;
  };
  for (const int sign : {-1, 1}) {
    for_each_holding(
        attempt, sign < 0 ? counted : next, changed,
        [&](const auto& step, const auto& slot, Quantity amount, const Period& part) {
          const auto borrowed = curve(attempt.cluster_queue, slot).borrowed(amount, part);
          visit_(payer_of(step), slot, day_of(part.start), {amount * part.seconds() * sign, borrowed * sign});
        });
  }
  if (counted.lost || !next.lost) return;
  for_each_holding(attempt, next, days,
                   [&](const auto& step, const auto& slot, Quantity amount, const Period& part) {
                     visit_(payer_of(step), slot, day_of(part.start), {.lost = amount * part.seconds()});
                   });
}

const BorrowingHistory::Curve& Charger::curve(const std::string& queue, const FlavorResource& slot) {
  const auto [at, added] = curves_[queue].try_emplace(slot);
  if (added) at->second = borrowing_.curve(queue, slot);
  return at->second;
}

FlavorAmounts total_of(const RecordedAttempt& attempt) {
  FlavorAmounts total;
  for_each_holding(attempt, AttemptProgress::at(attempt, never), {attempt.start, never},
                   [&](const auto& /*step*/, const auto& slot, Quantity amount, const Period& part) {
                     total[slot] += amount * part.seconds();
                   });
  return total;
}

}  // namespace oncue
