#include "app/io/results.hpp"

#include <fmt/core.h>

#include "app/io/output.hpp"
#include "app/io/usage_output.hpp"
#include "core/accounting/usage_json.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/wording.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_unfinished_named = 10;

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

/// A job at a time, because there may be millions.
void print_members(const Run& run) {
  fmt::print(R"("policy": {}, "queues": {}, "usage": {}, "jobs": [)", to_text(run.policy),
             to_text(queues_json(run.playback)), to_text(as_json(run.playback.usage)));
  const char* separator = "\n";
  for (const auto& history : run.playback.histories)
    fmt::print("{}{}", std::exchange(separator, ",\n"), to_text(job_json(history, true)));
  fmt::print("]");
}

void print_as_json(const std::vector<Run>& runs) {
  fmt::print("{{");
  print_members(runs.front());
  if (runs.size() > 1) {
    fmt::print(",\n\"against\": {{");
    print_members(runs.back());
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

std::vector<std::string> row_for(const std::string& name, const QueueSummary& queue) {
  const auto wait = [&](double quantile) {
    return queue.waits.empty() ? "-" : format_span(*queue.wait_at(quantile));
  };
  std::vector<std::string> use;
  use.reserve(queue.use.size());
  for (const auto& [resource, share] : queue.use)
    use.push_back(fmt::format("{} {:.0f}%", resource, share * 100));
  return {name.empty() ? "(none)" : name,  std::to_string(queue.jobs), wait(0.5),        wait(0.95), wait(1),
          std::to_string(queue.evictions), format_span(queue.lost),    joined(use, ", ")};
}

void print_unfinished(const Playback& playback) {
  std::size_t count = 0;
  for (const auto& history : playback.histories) {
    if (history.finish || ++count > most_unfinished_named) continue;
    const auto* ending = history.attempts.empty() ? "never ran" : "was evicted, and never ran again";
    const bool runs_on = !history.attempts.empty() && !history.attempts.back().end;
    fmt::print("  {}\n", printable(runs_on ? history.name + " has no run time, and still runs"
                                           : fmt::format("{} {}: {}", history.name, ending, history.reason)));
  }
  if (count > most_unfinished_named)
    fmt::print("  and {} more did not finish; -o csv lists them\n", count - most_unfinished_named);
}

void print_as_table(const std::vector<Run>& runs) {
  std::map<std::string, Table> by_queue;
  for (const auto& run : runs) {
    const auto& playback = run.playback;
    const std::string mark = &run == &runs.front() ? "A" : "B";
    fmt::print("{}{} of {} jobs finished in {}\n",
               runs.size() > 1 ? printable(fmt::format("{} is {}: ", mark, run.policy)) : "",
               std::ranges::count_if(playback.histories,
                                     [](const JobHistory& history) { return history.finish.has_value(); }),
               playback.histories.size(), format_span(playback.end - playback.begin));
    if (const auto count = std::ranges::count(playback.histories, true, &JobHistory::timed_out))
      fmt::print("  {} of them reached their time limits before their work was done\n", count);
    print_unfinished(playback);
    for (const auto& [name, queue] : summarise(playback)) {
      auto& row = by_queue[name].emplace_back(row_for(name, queue));
      if (runs.size() > 1) row.front() += " " + mark;
    }
  }
  Table table{
      {"QUEUE", "JOBS", "MEDIAN WAIT", "95TH PERCENTILE", "LONGEST", "EVICTIONS", "WORK LOST", "USE OF QUOTA"}};
  for (const auto& [name, rows] : by_queue) table.insert(table.end(), rows.begin(), rows.end());
  fmt::print("\n");
  print_table(table);
  for (const auto& run : runs) {
    fmt::print("\n{}",
               runs.size() == 1 ? "" : fmt::format("Usage under {}:\n", &run == &runs.front() ? 'A' : 'B'));
    print_usage_table(as_json(run.playback.usage));
  }
}

}  // namespace

Json in_seconds(std::optional<Duration> span) {
  if (!span) return nullptr;
  return span->count() % 1000 == 0 ? Json(span->count() / 1000)
                                   : Json(std::chrono::duration<double>(*span).count());
}

Json queues_json(const Playback& playback) {
  auto queues = Json::array();
  for (const auto& [name, queue] : summarise(playback)) {
    queues.push_back({{"name", name},
                      {"jobs", queue.jobs},
                      {"unfinished", queue.unfinished},
                      {"timedOut", queue.timed_out},
                      {"wait",
                       {{"median", in_seconds(queue.wait_at(0.5))},
                        {"p95", in_seconds(queue.wait_at(0.95))},
                        {"longest", in_seconds(queue.wait_at(1))}}},
                      {"evictions", queue.evictions},
                      {"workLost", in_seconds(queue.lost)},
                      {"use", queue.use}});
  }
  return queues;
}

void print_results(const std::vector<Run>& runs, const std::string& format) {
  if (format == "json") return print_as_json(runs);
  format == "csv" ? print_as_csv(runs) : print_as_table(runs);
}

}  // namespace oncue
