#include "actors/observer/usage_metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>

#include "core/quota/budgets.hpp"

namespace oncue {

void UsageCounters::observe(const std::vector<AttemptChange>& changes, Time now, bool counts) {
  for (const auto& [before, after] : changes) {
    const auto& recorded = after->recorded;
    const Running fresh{after, AttemptProgress::at(recorded, counts ? Time{} : as_stored(now))};
    running_.try_emplace(after->uid, fresh).first->second.attempt = after;
    if (!recorded.ending) continue;
    const auto counted = running_.extract(after->uid).mapped().counted;
    if (counts) ended_.push_back({after, counted});
  }
}

void UsageCounters::advance(const Catalog& catalog, Time now, bool counts) {
  auto charges =
      ledger_.charger([&](const Consumer& consumer, const FlavorResource& slot, Day, const Usage& usage) {
        totals_[{consumer.cluster_queue, consumer.namespace_, consumer.cluster, slot}].usage += usage;
      });
  const auto charge_until = [&](Running& each, Time until, bool is_charged) {
    const auto& attempt = *each.attempt;
    const auto next = AttemptProgress::at(attempt.recorded, until);
    if (is_charged) charges.charge(attempt.consumer, attempt.recorded, each.counted, next, {Time{}, never});
    each.counted = next;
  };
  for (auto& each : std::exchange(ended_, {})) charge_until(each, never, true);
  for (auto& [uid, each] : running_) charge_until(each, as_stored(now), counts);
  std::erase_if(totals_, [&](const auto& entry) {
    const auto& [queue, namespace_name, cluster, slot] = entry.first;
    return !catalog.cluster_queues.contains({.name = queue}) ||
           !catalog.namespaces.contains({.name = namespace_name}) ||
           !catalog.flavors.contains({.name = slot.flavor});
  });
}

void UsageCounters::print_to(prometheus::Registry& registry) {
  const auto print = [&](const char* name, const char* help, Quantity Usage::*measure) {
    auto& family = prometheus::BuildCounter().Name(name).Help(help).Register(registry);
    for (auto& [key, total] : totals_) {
      const auto& [queue, namespace_name, cluster, slot] = key;
      total.shown.*measure = std::max(total.shown.*measure, total.usage.*measure);
      Labels labels{{"cluster_queue", queue},
                    {"namespace", namespace_name},
                    {"flavor", slot.flavor},
                    {"resource", slot.resource}};
      if (!cluster.empty()) labels.emplace("cluster", cluster);
      family.Add(labels).Increment((total.shown.*measure).approximate());
    }
  };
  print("oncue_usage_seconds_total", "The quota that workloads held, times the seconds for which they held it.",
        &Usage::used);
  print("oncue_borrowed_usage_seconds_total", "The part of that which was above the nominal quota.",
        &Usage::borrowed);
  print("oncue_lost_usage_seconds_total", "The part of that which ended in an eviction.", &Usage::lost);
}

void set_budget_gauges(const Objects<Budget>& budgets, prometheus::Registry& registry) {
  const auto family = [&](const char* name, const char* help) -> auto& {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
  };
  auto& limits = family("oncue_budget_limit_seconds", "The resource-seconds that a Budget allows in a period.");
  auto& spent = family("oncue_budget_spent_seconds", "What is spent of that in the current period.");
  auto& committed =
      family("oncue_budget_committed_seconds", "What running work may still use, by its time limits.");
  for (const auto& [key, budget] : budgets) {
    // Its fixed dates are over.
    if (budget->status.counted_until >= budget->status.period_end) continue;
    for (const auto& [resource, hours] : budget->spec.hours) {
      const Labels labels{{"budget", key.name}, {"resource", resource}};
      limits.Add(labels).Set(as_seconds(hours).approximate());
      spent.Add(labels).Set(spent_in(budget->status, resource).approximate());
      committed.Add(labels).Set(committed_in(budget->status, resource).approximate());
    }
  }
}

}  // namespace oncue
