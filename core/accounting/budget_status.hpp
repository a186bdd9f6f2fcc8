#pragma once

#include "core/accounting/usage_ledger.hpp"
#include "core/model/notice.hpp"
#include "core/quota/catalog.hpp"

namespace oncue {

struct BudgetCount {
  BudgetStatus status;
  /// When it is next to be counted, if no attempt changes meanwhile.
  std::optional<Time> recount_at;
};

/// The Budget's status as of `now`. A cohort stands for the ClusterQueues that are below it now.
BudgetCount count_budget(const Budget& budget, const UsageLedger& ledger, const Catalog& catalog, Time now);

/// The Events for the marks of 80% and 100% that `after` has reached and `before` had not.
std::vector<Notice> budget_notices(const BudgetStatus& before, const BudgetStatus& after);

}  // namespace oncue
