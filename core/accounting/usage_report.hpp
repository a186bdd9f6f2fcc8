#pragma once

#include "core/accounting/usage_ledger.hpp"

// The rows that `oncue usage`, the dashboard and `oncue simulate` show.
namespace oncue {

enum class Dimension { Queue, Namespace, LocalQueue, User, Flavor, Cluster, Day, Month };

/// Such as "queue" or "localQueue".
std::string_view name_of(Dimension dimension);
/// Reads a list such as "queue,user". Throws BadInput.
std::vector<Dimension> parse_dimensions(std::string_view text);

struct UsageQuery {
  Period days;
  std::vector<Dimension> by{Dimension::Queue};
  /// Empty for all.
  std::string namespace_name;
  /// Adds `Dimension::Cluster` to `by`, if any of the usage was on a worker cluster.
  bool shows_workers = false;

  /// `from` and `to` are each a day, a month or empty, and both are included. By default it is the month of
  /// `now` or of `to`. Throws BadInput.
  static Period days_between(const std::string& from, const std::string& to, Time now);
};

struct UsageRow {
  /// One for each dimension.
  std::vector<std::string> keys;
  std::string resource;
  Usage usage;
  /// Empty if none of its flavors has a price for the resource.
  std::optional<double> cost;
};

struct UsageReport {
  UsageQuery query;
  std::vector<UsageRow> rows;
  /// What was used without a price, of resources that have one in another flavor.
  std::set<FlavorResource> unpriced;
};

/// `is_shown` may be empty, for all.
UsageReport report_usage(const UsageLedger& ledger, UsageQuery query, const Objects<ResourceFlavor>& flavors,
                         Time now, const ConsumerFilter& is_shown = {});

}  // namespace oncue
