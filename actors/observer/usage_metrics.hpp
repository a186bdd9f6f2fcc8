#pragma once

#include <prometheus/registry.h>

#include "core/accounting/usage_ledger.hpp"
#include "core/quota/catalog.hpp"

namespace oncue {

/// The resource-seconds that were used while this replica led. It charges them by the accountant's rules.
class UsageCounters {
 public:
  explicit UsageCounters(const UsageLedger& ledger) : ledger_(ledger) {}

  /// What is not counted while `counts` is false is never counted.
  void observe(const std::vector<AttemptChange>& changes, Time now, bool counts);
  /// Adds what was used up to `now`, and drops the series of queues, namespaces and flavors that have gone.
  void advance(const Catalog& catalog, Time now, bool counts);
  void print_to(prometheus::Registry& registry);

 private:
  struct Running {
    Ref<TrackedAttempt> attempt;
    AttemptProgress counted;
  };

  struct Total {
    Usage usage;
    /// A correction can lower `usage`, and a counter must never fall.
    Usage shown;
  };

  const UsageLedger& ledger_;
  /// By the Workload's UID.
  std::map<std::string, Running> running_;
  std::vector<Running> ended_;
  /// By ClusterQueue, namespace and worker cluster.
  std::map<std::tuple<std::string, std::string, std::string, FlavorResource>, Total> totals_;
};

void set_budget_gauges(const Objects<Budget>& budgets, prometheus::Registry& registry);

}  // namespace oncue
