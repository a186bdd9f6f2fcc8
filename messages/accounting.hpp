#pragma once

#include "core/lifecycle/reports.hpp"
#include "messages/handle.hpp"

// Between the accountant and the other controllers. It learns of usage from the stored Workloads. These
// requests are repeated until they are answered.
namespace oncue {

/// From the job controller: answer with `UsageStored` once the totals have all of this Workload, which has
/// finished or is being deleted.
struct StoreUsage {
  Basis workload;
  /// It says which job controller to answer.
  Key job;
  /// The Workload is being deleted, so someone may be waiting for it to go.
  bool is_urgent = false;
};

struct UsageStored {
  Key job;
  std::string workload_uid;
};

/// From a scheduler: give every Budget a status that is counted until at least this time.
struct CountBudgets {
  Time until;
};

using AccountantInbox = Handle<StoreUsage, CountBudgets>;

}  // namespace oncue

ONCUE_MESSAGE(StoreUsage)
ONCUE_MESSAGE(UsageStored)
ONCUE_MESSAGE(CountBudgets)
