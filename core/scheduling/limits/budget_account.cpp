#include "core/scheduling/limits/budget_account.hpp"

namespace oncue {

void BudgetAccount::update(Ref<Budget> budget, const PastHoldings& past, bool trusts_status, Time now) {
  budget_ = std::move(budget);
  const auto& status = budget_->status;
  const bool was_known = is_known();
  const auto period = period_at(budget_->spec, now);
  const bool renews = std::exchange(period_, period) != period;
  if ((renews && was_known) || (!was_known && (trusts_status || period.start >= past.complete_from)))
    rebase(period.start, {}, past);
  const bool is_current = status.period_start == period.start &&
                          (trusts_status || status.observed_generation == budget_->metadata.generation);
  const bool is_recent = status.counted_until >= past.complete_from || (trusts_status && !was_known);
  if (is_current && is_recent && status.counted_until >= base_.value_or(Time{})) {
    Resources spent;
    for (const auto& [resource, hours] : budget_->spec.hours) spent[resource] = spent_in(status, resource);
    rebase(status.counted_until, std::move(spent), past);
  }
  const bool has_edge = now >= period.end || (!budget_->spec.period && now <= period.start + Seconds(1));
  has_new_terms_ = has_new_terms_ || renews || was_known != is_known() || has_edge;
}

void BudgetAccount::rebase(Time base, Resources spent, const PastHoldings& past) {
  base_ = base;
  spent_ = std::move(spent);
  totals_.reset();
  for (auto at = past.ended.rbegin(); at != past.ended.rend() && at->second > base; ++at) {
    const auto& [holding, end] = *at;
    if (counts(holding))
      oncue::add(spent_, counted_by(budget_->spec, holding.amounts) *
                             Period{holding.since, end}.within(counted_span()).seconds());
  }
}

void BudgetAccount::add(const Holding& holding) {
  auto amounts = counted_by(budget_->spec, holding.amounts);
  if (amounts.empty()) return;
  holdings_.emplace(&holding, std::move(amounts));
  count(holding, 1);
}

void BudgetAccount::remove(const Holding& holding, std::optional<Time> ended) {
  const auto* amounts = lookup(holdings_, &holding);
  if (!amounts) return;
  count(holding, -1);
  if (ended) oncue::add(spent_, *amounts * Period{holding.since, *ended}.within(counted_span()).seconds());
  holdings_.erase(&holding);
}

void BudgetAccount::count(const Holding& holding, int sign) {
  if (!totals_) return;
  const auto now = totals_->at;
  const auto used = Period{holding.since, now}.within(counted_span()).seconds();
  // Also what lies beyond the period's end, so that the next period is not overspent either.
  const auto committed = Period{std::max(now, period_.start), holding.end(now).value_or(now)}.seconds();
  for (const auto& [resource, amount] : holdings_.at(&holding)) {
    totals_->used[resource] += amount * used * sign;
    totals_->committed[resource] += amount * committed * sign;
    totals_->rate[resource] += amount * sign;
  }
}

const BudgetAccount::Totals& BudgetAccount::totals(Time now) {
  if (totals_ && totals_->at == as_stored(now)) return *totals_;
  totals_ = {as_stored(now)};
  for (const auto& entry : holdings_) count(*entry.first, 1);
  return *totals_;
}

Quantity BudgetAccount::unspent(const std::string& resource, Time now) {
  return as_seconds(budget_->spec.hours.at(resource)) - value_of(spent_, resource) -
         value_of(totals(now).used, resource);
}

Quantity BudgetAccount::remaining(const std::string& resource, Time now) {
  return unspent(resource, now) - value_of(totals(now).committed, resource);
}

std::optional<reason::OverBudget> BudgetAccount::refusal(const Resources& amounts,
                                                         std::optional<Duration> limit,
                                                         const std::string& queue, Time now) {
  using Why = reason::OverBudget::Why;
  const auto& spec = budget_->spec;
  now = as_stored(now);
  thresholds.note_asker(queue);
  const auto seconds = Period{std::max(now, period_.start), now + limit.value_or(Duration{})}.seconds();
  if (now >= period_.end || (now < period_.start && seconds == 0)) return std::nullopt;
  std::optional<reason::OverBudget> found;
  for (const auto& [resource, hours] : spec.hours) {
    const auto amount = value_of(amounts, resource);
    if (amount.is_zero()) continue;
    if (!is_known()) return {{budget_->metadata.name, resource, Why::NotCounted}};
    const auto need = std::max(amount * seconds, Quantity::of_billionths(1));
    if (thresholds.allows(resource, need, remaining(resource, now), queue) ||
        (found && found->why == Why::TooLarge))
      continue;
    const bool is_too_large = spec.period && need > as_seconds(hours);
    found = {budget_->metadata.name,
             resource,
             is_too_large ? Why::TooLarge : Why::Spent,
             is_too_large ? Time{} : period_.end,
             spec.period.has_value(),
             spec.when_exhausted == WhenExhausted::Preemptible};
  }
  return found;
}

void BudgetAccount::collect_changed(Time now, std::set<std::string>& queues) {
  if (std::exchange(has_new_terms_, false) ||
      thresholds.are_crossed([&](const std::string& resource) { return remaining(resource, now); }))
    thresholds.reset(queues);
}

bool BudgetAccount::has_room(Time now) {
  const auto is_left = [&](const auto& entry) { return remaining(entry.first, now) > Quantity{}; };
  return now >= period_.end || (is_known() && std::ranges::all_of(budget_->spec.hours, is_left));
}

std::set<Key> BudgetAccount::to_stop(Time now) {
  std::set<Key> keys;
  if (budget_->spec.when_exhausted != WhenExhausted::Stop || !is_known() || now < period_.start ||
      now >= period_.end)
    return keys;
  for (const auto& [resource, hours] : budget_->spec.hours) {
    if (unspent(resource, now) > Quantity{}) continue;
    for (const auto& [holding, amounts] : holdings_) {
      // One that has reached its own limit is ending anyway.
      if (amounts.contains(resource) && holding->end(now).value_or(never) > now)
        keys.insert(holding->ticket.key);
    }
  }
  return keys;
}

std::optional<Time> BudgetAccount::next_change(Time now) {
  if (now >= period_.end) return std::nullopt;
  if (now < period_.start) return period_.start;
  auto next = period_.end;
  if (budget_->spec.when_exhausted != WhenExhausted::Stop || !is_known()) return next;
  for (const auto& [resource, rate] : Resources(totals(now).rate)) {
    const auto left = unspent(resource, now);
    if (rate.is_zero() || left <= Quantity{}) continue;
    const auto seconds =
        std::min<Quantity::Billionths>(left.rounded_up_to(rate).billionths() / rate.billionths(), INT32_MAX);
    next = std::min(next, as_stored(now) + Seconds(static_cast<std::int64_t>(seconds)));
  }
  return next;
}

}  // namespace oncue
