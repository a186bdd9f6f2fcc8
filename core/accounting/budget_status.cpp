#include "core/accounting/budget_status.hpp"

#include <cmath>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/quota/budgets.hpp"

namespace oncue {
namespace {

struct SpendingMark {
  const char* condition;
  std::int64_t percent;
};

constexpr std::array spending_marks{SpendingMark{"NearlyExhausted", 80}, SpendingMark{"Exhausted", 100}};
constexpr Seconds recount_interval{60};

struct Spending {
  Resources spent;
  Resources committed;
  /// What is held now.
  Resources rate;
};

Spending spending_of(const BudgetSpec& budget, const Period& period, const UsageLedger& ledger,
                     const Catalog& catalog, Time now) {
  std::map<std::string, std::vector<std::string>> cohorts;
  const auto is_covered = [&](const Consumer& consumer) {
    if (budget.cohorts.empty()) return covers(budget, consumer, {});
    const auto [at, added] = cohorts.try_emplace(consumer.cluster_queue);
    if (added) at->second = catalog.lineage(consumer.cluster_queue).cohort_names;
    return covers(budget, consumer, at->second);
  };
  Spending spending;
  ledger.visit(period, now, is_covered,
               [&](const Consumer&, const FlavorResource& slot, Day, const Usage& usage) {
                 if (covers(budget, slot)) spending.spent[slot.resource] += usage.used;
               });
  if (now >= period.end) return spending;
  ledger.visit_running(is_covered, [&](const TrackedAttempt& attempt) {
    const auto held = counted_by(budget, attempt.recorded.steps.back().amounts);
    add(spending.rate, held);
    if (attempt.limit)
      add(spending.committed,
          held * Period{std::max(now, period.start), attempt.admitted_at.value_or(now) + *attempt.limit}
                     .seconds());
  });
  return spending;
}

/// A budget for one resource shows only the number.
template <class Seconds>
std::string hours_in_brief(const BudgetSpec& budget, Seconds seconds_of) {
  std::vector<std::string> parts;
  for (const auto& entry : budget.hours) {
    const auto hours = format_hours(entry.first, seconds_of(entry.first));
    parts.push_back(budget.hours.size() == 1 ? hours : fmt::format("{}={}", entry.first, hours));
  }
  return joined(parts, ",");
}

void note_marks(const Budget& budget, const Spending& spending, Time now, BudgetCount& count) {
  for (const auto& [condition, percent] : spending_marks) {
    ConditionState state{false, "WithinBudget", fmt::format("Less than {}% is spent", percent)};
    for (const auto& [resource, hours] : budget.spec.hours) {
      const auto left = as_seconds(hours) * percent / 100 - value_of(spending.spent, resource);
      const auto rate = value_of(spending.rate, resource).approximate();
      if (left <= Quantity{}) {
        state = {true, condition,
                 fmt::format("{}% of its {} hours of {} are spent; the period ends at {}", percent,
                             format_hours(resource, as_seconds(hours)), resource,
                             format_time(count.status.period_end))};
      } else if (rate > 0) {
        const auto wait =
            std::min(std::ceil(left.approximate() / rate), static_cast<double>(recount_interval.count()));
        no_later_than(count.recount_at, now + Seconds(static_cast<std::int64_t>(wait)));
      }
    }
    set_condition(count.status.conditions, condition, state, now, budget.metadata.generation);
  }
}

}  // namespace

BudgetCount count_budget(const Budget& budget, const UsageLedger& ledger, const Catalog& catalog, Time now) {
  now = as_stored(now);
  const auto& spec = budget.spec;
  const auto period = period_at(spec, now);
  const auto spending = spending_of(spec, period, ledger, catalog, now);
  const auto limit = [&](const std::string& resource) { return as_seconds(spec.hours.at(resource)); };
  const auto spent = [&](const std::string& resource) { return value_of(spending.spent, resource); };
  const auto committed = [&](const std::string& resource) { return value_of(spending.committed, resource); };
  const auto remaining = [&](const std::string& resource) {
    return excess(limit(resource), spent(resource) + committed(resource));
  };
  BudgetCount count{{budget.metadata.generation,
                     period.start,
                     period.end,
                     now,
                     {},
                     hours_in_brief(spec, limit),
                     hours_in_brief(spec, spent),
                     hours_in_brief(spec, committed),
                     hours_in_brief(spec, remaining),
                     budget.status.conditions}};
  for (const auto& [resource, hours] : spec.hours)
    count.status.resources.push_back({resource, spent(resource).text(), committed(resource).text()});
  note_marks(budget, spending, now, count);
  if (period.end > now) no_later_than(count.recount_at, period.end);
  if (!spending.rate.empty()) no_later_than(count.recount_at, now + recount_interval);
  return count;
}

std::vector<Notice> budget_notices(const BudgetStatus& before, const BudgetStatus& after) {
  std::vector<Notice> notices;
  for (const auto& mark : spending_marks) {
    const auto* reached = if_true(after.conditions, mark.condition);
    if (reached && (!holds(before.conditions, mark.condition) || before.period_start != after.period_start))
      notices.push_back({mark.condition, reached->message, true});
  }
  return notices;
}

}  // namespace oncue
