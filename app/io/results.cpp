#include "app/io/results.hpp"

#include <fmt/core.h>

#include "app/io/output.hpp"
#include "app/io/usage_output.hpp"
#include "core/accounting/usage_json.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"

namespace oncue {
namespace {

Json job_json(const JobHistory& history, bool with_attempts) {
  Json job{{"name", history.name},
           {"namespace", history.local_queue.namespace_},
           {"queue", history.local_queue.name},
           {"submit", in_seconds(history.submit)},
           {"start", in_seconds(history.last_start())},
           {"finish", in_seconds(history.finish)},
           {"wait", in_seconds(history.wait())},
           {"evictions", history.evictions()}};
  if (with_attempts) {
    job["attempts"] = Json::array();
    for (const auto& attempt : history.attempts)
      job["attempts"].push_back({{"admitted", in_seconds(attempt.admitted)},
                                 {"end", in_seconds(attempt.end)},
                                 {"evicted", attempt.evicted}});
  }
  if (!history.reason.empty()) job["reason"] = history.reason;
  if (history.timed_out) job["reason"] = "It reached its time limit";
  return job;
}

Json totals_json(const JobTotals& totals) {
  const auto wait = [&](double quantile) {
    const auto found = totals.waits.at(quantile);
    return found ? in_seconds(found->wait) : Json();
  };
  return {{"jobs", totals.jobs},
          {"unfinished", totals.unfinished},
          {"neverStarted", totals.never_started},
          {"timedOut", totals.timed_out},
          {"wait", {{"median", wait(0.5)}, {"p95", wait(0.95)}, {"longest", wait(1)}}},
          {"evictions", totals.evictions},
          {"workLost", in_seconds(totals.lost)}};
}

Json shares_json(const std::map<std::string, UseCurve>& curves) {
  auto shares = Json::object();
  for (const auto& [resource, curve] : curves) {
    if (!curve.quota.is_zero()) shares[resource] = curve.mean_share();
  }
  return shares;
}

Json outcome_json(const RunOutcome& outcome, const Yardstick& yardstick) {
  Json json{{"summary", totals_json(outcome.all)},
            {"sizes", Json::array()},
            {"queues", Json::array()},
            {"cohorts", Json::array()}};
  json["summary"].update({{"period", in_seconds(yardstick.end - yardstick.begin)},
                          {"resource", yardstick.resource},
                          {"use", outcome.total_use ? Json(*outcome.total_use) : Json()},
                          {"fairness", outcome.fairness ? Json(*outcome.fairness) : Json()},
                          {"lostHours", outcome.all.lost_hours},
                          {"timedOutHours", outcome.all.timed_out_hours}});
  for (const auto& [size, totals] : outcome.sizes)
    json["sizes"].emplace_back(totals_json(totals))["upTo"] = size;
  for (const auto& [name, totals] : outcome.queues) {
    const auto use = shares_json(value_of(outcome.use, Subject{ClusterQueue::kind, {.name = name}}));
    json["queues"].emplace_back(totals_json(totals)).update({{"name", name}, {"use", use}});
  }
  for (const auto& [subject, curves] : outcome.use) {
    if (subject.kind == Cohort::kind)
      json["cohorts"].push_back({{"name", subject.key.name}, {"use", shares_json(curves)}});
  }
  return json;
}

/// A job at a time, because there may be millions.
void print_members(const PolicyComparison& comparison, std::size_t index) {
  const auto& run = comparison.runs[index];
  auto members = outcome_json(comparison.outcomes[index], comparison.yardstick);
  members.update({{"policy", run.policy}, {"warnings", run.warnings}, {"usage", as_json(run.playback.usage)}});
  for (const auto& [name, value] : members.items()) fmt::print(R"("{}": {}, )", name, to_text(value));
  fmt::print(R"("jobs": [)");
  const char* separator = "\n";
  for (const auto& history : run.playback.histories)
    fmt::print("{}{}", std::exchange(separator, ",\n"), to_text(job_json(history, true)));
  fmt::print("]");
}

void print_as_json(const PolicyComparison& comparison) {
  fmt::print("{{");
  print_members(comparison, 0);
  if (comparison.runs.size() > 1) {
    fmt::print(",\n\"against\": {{");
    print_members(comparison, 1);
    fmt::print("}}");
  }
  fmt::print("}}\n");
}

void print_as_csv(const std::vector<Run>& runs) {
  std::vector<std::string> columns{"name",   "namespace", "queue",     "submit", "start",
                                   "finish", "wait",      "evictions", "reason"};
  if (runs.size() > 1) columns.emplace_back("policy");
  fmt::print("{}\n", joined(columns, ","));
  for (const auto& run : runs) {
    for (const auto& history : run.playback.histories) {
      auto job = job_json(history, false);
      job["policy"] = run.policy;
      print_csv_row(job, columns);
    }
  }
}

void print_as_tables(const PolicyComparison& comparison) {
  const auto& runs = comparison.runs;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const auto& all = comparison.outcomes[index].all;
    fmt::print(
        "{}{} of {} jobs finished in {}\n",
        runs.size() > 1 ? printable(fmt::format("{} is {}: ", comparison.mark(index), runs[index].policy)) : "",
        all.finished(), all.jobs, format_span(runs[index].playback.end - runs[index].playback.begin));
    if (all.timed_out > 0)
      fmt::print("  {} more reached their time limits before their work was done\n", all.timed_out);
  }
  auto overall = comparison.overall();
  if (runs.size() == 1) overall.erase(overall.begin());
  for (const auto& table : {overall, comparison.by_size(), comparison.by_queue()}) {
    fmt::print("\n");
    print_table(table);
  }
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const auto under = runs.size() == 1 ? "" : " under " + comparison.mark(index);
    if (const auto lines = comparison.unfinished(index); !lines.empty()) {
      fmt::print("\nUnfinished{}:\n", under);
      for (const auto& line : lines) fmt::print("  {}\n", printable(line));
    }
    fmt::print("\nUsage{}:\n", under);
    print_usage_table(as_json(runs[index].playback.usage));
  }
}

}  // namespace

Json in_seconds(std::optional<Duration> span) {
  if (!span) return nullptr;
  return span->count() % 1000 == 0 ? Json(span->count() / 1000)
                                   : Json(std::chrono::duration<double>(*span).count());
}

void print_results(const PolicyComparison& comparison, const std::string& format) {
  if (format == "json") return print_as_json(comparison);
  format == "csv" ? print_as_csv(comparison.runs) : print_as_tables(comparison);
}

}  // namespace oncue
