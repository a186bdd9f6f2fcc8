#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/accounting/usage_json.hpp"
#include "core/common/bad_input.hpp"
#include "core/model/prices.hpp"
#include "core/quota/budgets.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/patches.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

Time time_of(const char* text) { return parse_time(text).value(); }
std::string days_in(const Period& period) {
  return format_day(day_of(period.start)) + " " + format_day(day_of(period.end));
}

TEST(BudgetPeriods, FollowTheCalendar) {
  const auto period = [](BudgetPeriod each, const char* now) {
    return days_in(period_at({.period = each}, time_of(now)));
  };
  EXPECT_EQ(period(BudgetPeriod::Day, "2028-02-28T23:59:59Z"), "2028-02-28 2028-02-29");
  EXPECT_EQ(period(BudgetPeriod::Week, "2027-01-03T23:59:59Z"), "2026-12-28 2027-01-04");
  EXPECT_EQ(period(BudgetPeriod::Week, "2027-01-04T00:00:00Z"), "2027-01-04 2027-01-11");
  EXPECT_EQ(period(BudgetPeriod::Month, "2026-12-31T12:00:00Z"), "2026-12-01 2027-01-01");
  EXPECT_EQ(period(BudgetPeriod::Quarter, "2026-06-30T12:00:00Z"), "2026-04-01 2026-07-01");
  EXPECT_EQ(days_in(period_at({.from = "2026-03-04", .to = "2026-03-04"}, Time{})), "2026-03-04 2026-03-05");
}

TEST(UsageQueries, IncludeBothEnds) {
  const auto days = [](const char* from, const char* to) {
    return days_in(UsageQuery::days_between(from, to, time_of("2026-03-15T10:00:00Z")));
  };
  EXPECT_EQ(days("", ""), "2026-03-01 2026-03-16");
  EXPECT_EQ(days("", "2026-02"), "2026-02-01 2026-03-01");
  EXPECT_EQ(days("2025-12", "2026-01-31"), "2025-12-01 2026-02-01");
  EXPECT_THROW(days("2026-03-16", ""), BadInput);
  EXPECT_THROW(days("2026-02-30", ""), BadInput);
}

TEST(Prices, MayBeForAUnit) {
  EXPECT_EQ(parse_prices("example.com/gpu=2.5, memory=4/Ki"),
            (Prices{{"example.com/gpu", 2.5}, {"memory", 4.0 / 1024}}));
  for (const auto* text : {"gpu", "gpu=-1", "gpu=1/2", "gpu=1/h", "gpu=1,gpu=2"})
    EXPECT_EQ(parse_prices(text), std::nullopt) << text;
}

/// These objects are as a release stores them, and must go on being read so.
TEST(StoredUsage, ARecordAndAWorkloadsHistoryAddUpWithoutOverlap) {
  const Consumer consumer{"default", "main", "team", "ann"};
  ASSERT_EQ(usage_part_of(consumer), 59U);
  auto record = make<UsageRecord>("2026-01-part-59", yaml(R"(
    spec:
      countedUntil: 2026-01-02T00:00:00Z
      consumers:
        - consumer: {namespace: default, localQueue: main, clusterQueue: team, user: ann}
          totals: [{flavor: standard, resource: cpu, used: "7200", borrowed: "1800"}])"));
  auto workload =
      make<Workload>("train", merged(cpu_workload("main", 2), "metadata: {annotations: {oncue/user: ann}}"));
  set_condition(workload.status.conditions, names::quota_reserved, {false, "Pending"},
                time_of("2026-01-02T01:00:00Z"), 1);
  set_condition(
      workload.status.conditions, names::quota_history,
      {true, "Recorded",
       R"([{"clusterQueue":"team","localQueue":"main","start":1767308400,"end":1767315600,"noted":1767315600,)"
       R"("evicted":true,"held":[[1767308400,{"standard":{"cpu":"2"}}],[1767313800,{"standard":{"cpu":"1"}}]]}])"},
      {}, 1);
  const auto now = time_of("2026-01-03T00:00:00Z");
  UsageLedger ledger;
  ledger.observe({{share(std::move(record))}, {share(std::move(workload))}}, now);
  const auto report = report_usage(ledger, {UsageQuery::days_between("", "", now), {Dimension::Day}}, {}, now);
  EXPECT_EQ(as_json(report)["rows"], yaml(R"(
    - {day: '2026-01-01', resource: cpu, hours: 2, borrowedHours: 0.5, lostHours: 2}
    - {day: '2026-01-02', resource: cpu, hours: 1.5, borrowedHours: 0, lostHours: 1.5})"));
}

/// docs/limits.md states these sizes.
/// The versions of a Workload of 1 CPU, by the second at which each was written. It waits 400 s for a worker,
/// runs on east until it is evicted, and then finishes on west.
std::map<int, Workload> dispatched_versions(Time zero) {
  std::map<int, Workload> versions;
  auto workload = make<Workload>("train", cpu_workload("main", 1));
  const auto write = [&](int second, const std::string& cluster,
                         const std::map<const char*, bool>& conditions) {
    const auto now = zero + Seconds(second);
    auto next = workload.status;
    next.admission = {"team", {{"main", {{"cpu", "standard"}}, {{"cpu", Quantity::of(1)}}}}};
    next.cluster_name = cluster;
    for (const auto& [type, holds] : conditions) set_condition(next.conditions, type, {holds, "Test"}, now, 1);
    record_quota_history(workload, next, now);
    workload.status = next;
    versions[second] = workload;
  };
  write(0, "", {{names::quota_reserved, true}});
  write(400, "east", {});
  write(900, "east", {{names::evicted, true}});
  write(1000, "", {{names::quota_reserved, false}});
  write(1100, "", {{names::quota_reserved, true}, {names::evicted, false}});
  write(1100, "west", {});
  write(1900, "west", {{names::finished, true}});
  return versions;
}

TEST(StoredUsage, EachWorkerIsChargedItsOwnSecondsWheneverTheAccountantRestarts) {
  const auto zero = time_of("2026-01-05T00:00:00Z");
  const auto versions = dispatched_versions(zero);
  const RecordId id{month_of(zero), usage_part_of({"default", "main", "team", unknown_user})};
  for (const int lifetime : {1, 70, 450, 1050, 2100}) {
    std::vector<Change> stored;
    UsageLedger ledger;
    for (int second = 0; second <= 2100; ++second) {
      const auto now = zero + Seconds(second);
      if (second % lifetime == 0) {
        ledger = {};
        stored.push_back({share(std::prev(versions.upper_bound(second))->second)});
        ledger.observe(stored, now);
        stored.pop_back();
      } else if (versions.contains(second)) {
        ledger.observe({{share(versions.at(second))}}, now);
      }
      const auto record = second % 150 == 0 ? ledger.next_record(id, now - counting_lag) : std::nullopt;
      if (record) ledger.observe(stored = {{decode(UsageRecord::kind, new_document(share(*record)))}}, now);
    }
    UsageLedger reader;
    reader.observe(stored, zero);
    std::string rows;
    for (const auto& row : report_usage(reader, {.days = {zero, never}, .shows_workers = true}, {}, zero).rows)
      rows += fmt::format("{}/{} {} {}, ", row.keys.at(0), row.keys.at(1), row.usage.used.approximate(),
                          row.usage.lost.approximate());
    EXPECT_EQ(rows, "team/ 400 400, team/east 600 600, team/west 800 0, ") << lifetime;
  }
}

TEST(StoredUsage, AMonthOfFiveThousandUsersWhoAllRunEveryDayStaysSmall) {
  const auto month = parse_month("2026-01").value();
  std::array<UsageRecordSpec, usage_parts> parts;
  for (std::int64_t user = 0; user < 5000; ++user) {
    const auto team = fmt::format("research-team-{}", user % 1000);
    const Consumer consumer{team, "training", team, fmt::format("firstname.lastname{}@example.com", user)};
    Charges charges;
    for (const auto& [resource, amount] :
         {std::pair{"example.com/gpu", "8"}, {"cpu", "63500m"}, {"memory", "500Gi"}}) {
      for (Day day = month / 1; day < period_of(month).end; day += std::chrono::days(1)) {
        const auto used = Quantity::parse(amount).value() *
                          (10'007 + (user * 7919 + day.time_since_epoch().count() * 104'729) % 76'000);
        charges[consumer][{"h100", resource}][day] = {used, used.rounded_up_to(Quantity::of(7)) / 7, used};
      }
    }
    add_charges(parts.at(usage_part_of(consumer)), month, charges);
  }
  std::size_t largest = 0;
  std::size_t total = 0;
  for (const auto& spec : parts) {
    const auto size = to_text(new_document(share(UsageRecord{{.name = "record"}, spec}))).size();
    largest = std::max(largest, size);
    total += size;
  }
  EXPECT_LE(largest, 175'000U);
  EXPECT_LE(total, 15'000'000U);
}

}  // namespace
}  // namespace oncue::test
