#pragma once

#include "actors/support/environment.hpp"
#include "messages/accounting.hpp"
#include "messages/store.hpp"

namespace oncue {

using AccountantHandle = Handle<Changes, Written, Wake, StoreUsage, CountBudgets>;

/// Starts the actor that charges workloads for the quota that they hold, keeps the totals in UsageRecords, and
/// writes the status of Budgets.
AccountantHandle start_accountant(const Environment& environment, const Store<AccountantEdit>& store,
                                  const Handle<UsageStored>& jobs);

}  // namespace oncue
