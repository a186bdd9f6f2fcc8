#pragma once

#include "core/accounting/usage_report.hpp"
#include "core/common/lookup.hpp"
#include "tests/support/timed_test.hpp"

namespace oncue::test {

/// What the stored UsageRecords have, in resource-seconds, such as "main 120/0/30" for used, borrowed and lost.
inline std::string stored_usage(const Database& database, const std::string& by, Time now) {
  std::vector<Change> records;
  for (const auto& [key, stored] : database.table(UsageRecord::kind)) records.push_back({stored->object});
  UsageLedger ledger;
  ledger.observe(records, now);
  std::vector<std::string> rows;
  for (const auto& [keys, resource, usage, cost] :
       report_usage(ledger, {{Time{}, never}, parse_dimensions(by)}, {}, now).rows)
    rows.push_back(fmt::format("{} {}/{}/{}", joined(keys, " "), usage.used.approximate(),
                               usage.borrowed.approximate(), usage.lost.approximate()));
  return joined(rows, ", ");
}

/// The clock starts at midnight on Thursday, 1 January.
class UsageTest : public TimedQueues {
 public:
  static constexpr int hour = 3600;
  static constexpr int day = 24 * hour;

  static std::string lasting(int seconds) {
    return fmt::format("metadata: {{annotations: {{play.oncue/run-time: {}s}}}}", seconds);
  }

  void submit_as(const std::string& user, const std::string& name, int cores, int limit = no_limit,
                 const std::string& more = "{}") {
    must(client->create(document("Job", name, limited(cpu_job("main", cores, more), limit)), user));
  }

  std::string usage(const std::string& by = "queue") const { return stored_usage(*database, by, system.now()); }
};

}  // namespace oncue::test
