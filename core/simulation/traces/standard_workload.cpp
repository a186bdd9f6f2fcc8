#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <unordered_set>

#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/simulation/traces/formats.hpp"

namespace oncue {
namespace {

/// The fields that are used, counted from zero. In each, -1 means unknown.
enum Column {
  Number = 0,
  Submit = 1,
  RunTime = 3,
  Allocated = 4,
  Requested = 7,
  RequestedTime = 8,
  Memory = 9,
  Status = 10,
  UserNumber = 11,
  QueueNumber = 14,
  Count = 18
};

using Fields = std::array<double, Count>;

/// A job that was swapped out has a row for each part of its run, besides the row for the whole.
bool is_partial(const Fields& fields) { return fields[Status] >= 2 && fields[Status] <= 4; }

Fields read_fields(const std::string& line, std::size_t number) {
  std::istringstream words(line);
  Fields fields{};
  for (auto& field : fields) words >> field;
  if (!words)
    throw BadInput(fmt::format(
        "line {}: a job of the Standard Workload Format has 18 numbers; mend or remove it", number));
  if (std::max(fields[Allocated], fields[Requested]) > INT32_MAX ||
      std::ranges::any_of(std::array{Submit, RunTime, RequestedTime, Memory},
                          [&](Column column) { return fields.at(column) > 1e11; }))
    throw BadInput(
        fmt::format("line {}: its time, processors or memory are too large; mend or remove it", number));
  return fields;
}

/// Returns false if the job never ran.
bool add_job(const Fields& fields, std::size_t line, RequestPool& pool, Trace& trace) {
  const auto processors = fields[Allocated] > 0 ? fields[Allocated] : fields[Requested];
  if (fields[Submit] < 0 || fields[RunTime] < 0 || processors < 1) return false;
  Resources requests{{"cpu", Quantity::of(1)}};
  if (fields[Memory] > 0) requests["memory"] = Quantity::of(std::llround(fields[Memory]) * 1024);
  const auto span = [&](Column column) { return Duration(std::llround(fields.at(column) * 1000)); };
  trace.jobs.push_back(
      {fmt::format("{:.0f}", fields[Number]),
       {"default", fields[QueueNumber] < 0 ? "default" : fmt::format("{:.0f}", fields[QueueNumber])},
       span(Submit),
       span(RunTime),
       static_cast<std::int32_t>(processors),
       0,
       pool.intern(requests),
       line,
       fields[RequestedTime] >= 1 ? as_limit(span(RequestedTime)) : std::nullopt,
       fields[UserNumber] < 0 ? "" : fmt::format("{:.0f}", fields[UserNumber])});
  return true;
}

}  // namespace

Trace parse_standard_workload(std::string_view text) {
  Trace trace{.is_foreign = true};
  RequestPool pool;
  std::int64_t never_ran = 0;
  std::istringstream lines{std::string(text)};
  std::size_t number = 0;
  std::unordered_set<double> whole;
  // By job number: the first part with the run time of all, and its line.
  std::map<double, std::pair<Fields, std::size_t>> parts;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (const auto start = line.find_first_not_of(" \t"); start == std::string::npos || line[start] == ';')
      continue;
    const auto fields = read_fields(line, number);
    if (!is_partial(fields)) {
      whole.insert(fields[Number]);
      never_ran += add_job(fields, number, pool, trace) ? 0 : 1;
    } else if (const auto [first, is_new] = parts.try_emplace(fields[Number], fields, number); !is_new) {
      first->second.first[RunTime] += std::max(fields[RunTime], 0.0);
    }
  }
  for (const auto& [job, summed] : parts) {
    if (!whole.contains(job)) never_ran += add_job(summed.first, summed.second, pool, trace) ? 0 : 1;
  }
  std::ranges::stable_sort(trace.jobs, {}, &TraceJob::line);
  if (never_ran > 0)
    trace.notes.push_back(fmt::format("{} jobs without a run time or processors are left out", never_ran));
  return trace;
}

}  // namespace oncue
