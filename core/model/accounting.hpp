#pragma once

#include "core/model/metadata.hpp"
#include "core/model/quantity.hpp"

// The kinds of the group accounting.oncue. Their totals are text, which `Quantity::parse_total` reads: a month
// of memory, in byte-seconds, is beyond Kubernetes' quantities.
namespace oncue {

inline constexpr auto accounting_group = "accounting.oncue";
/// The user of a job whose creator was not recorded.
inline constexpr auto unknown_user = "unknown";

/// Whom a workload's usage is charged to.
struct Consumer {
  std::string namespace_;
  std::string local_queue;
  std::string cluster_queue;
  std::string user;
  /// The worker cluster that had the job. It is set only on totals, since it changes during an attempt.
  std::string cluster;

  auto operator<=>(const Consumer&) const = default;
};

struct FlavorResource {
  std::string flavor;
  std::string resource;

  auto operator<=>(const FlavorResource&) const = default;
};

using FlavorAmounts = std::map<FlavorResource, Quantity>;

/// Resource-seconds for each day from the first of the month, with spaces between them.
struct DailyTotals {
  std::string flavor;
  std::string resource;
  std::string used;
  std::string borrowed;
  std::string lost;

  bool operator==(const DailyTotals&) const = default;
};

struct ConsumerTotals {
  Consumer consumer;
  std::vector<DailyTotals> totals;

  bool operator==(const ConsumerTotals&) const = default;
};

struct UsageRecordSpec {
  /// The totals have all that Workloads had recorded by then.
  Time counted_until;
  /// The attempts that ended later and are in the totals whole, by `attempt_id`, sorted.
  std::vector<std::string> also_counted;
  std::vector<ConsumerTotals> consumers;

  bool operator==(const UsageRecordSpec&) const = default;
};

/// One month's totals for some of the consumers. Its name says which: see core/accounting/usage_records.hpp.
struct UsageRecord {
  static constexpr std::string_view kind = "UsageRecord";
  Metadata metadata;
  UsageRecordSpec spec;
};

enum class BudgetPeriod { Day, Week, Month, Quarter };
enum class WhenExhausted { Wait, Stop, Preemptible };

struct BudgetSpec {
  std::vector<std::string> cluster_queues;
  std::vector<std::string> cohorts;
  /// Each is "namespace/name".
  std::vector<std::string> local_queues;
  std::vector<std::string> users;
  std::vector<std::string> flavors;
  /// Without it, the budget holds from the day `from` through the day `to`.
  std::optional<BudgetPeriod> period;
  std::string from;
  std::string to;
  Resources hours;
  WhenExhausted when_exhausted = WhenExhausted::Wait;

  bool operator==(const BudgetSpec&) const = default;
};

struct BudgetBalance {
  std::string name;
  std::string spent_seconds;
  std::string committed_seconds;

  bool operator==(const BudgetBalance&) const = default;
};

struct BudgetStatus {
  std::int64_t observed_generation = 0;
  Time period_start;
  Time period_end;
  /// What was used before this instant is spent. What running work may use after it is committed.
  Time counted_until;
  std::vector<BudgetBalance> resources;
  /// In hours, for `kubectl get`.
  std::string limit;
  std::string spent;
  std::string committed;
  std::string remaining;
  Conditions conditions;

  bool operator==(const BudgetStatus&) const = default;
};

struct Budget {
  static constexpr std::string_view kind = "Budget";
  Metadata metadata;
  BudgetSpec spec;
  BudgetStatus status;
};

}  // namespace oncue
