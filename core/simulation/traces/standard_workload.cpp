#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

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
  UserNumber = 11,
  QueueNumber = 14,
  Count = 18
};

}  // namespace

Trace parse_standard_workload(std::string_view text) {
  Trace trace{.is_foreign = true};
  RequestPool pool;
  std::int64_t never_ran = 0;
  std::istringstream lines{std::string(text)};
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (const auto start = line.find_first_not_of(" \t"); start == std::string::npos || line[start] == ';')
      continue;
    std::istringstream words(line);
    std::array<double, Count> fields{};
    for (auto& field : fields) words >> field;
    const auto processors = fields[Allocated] > 0 ? fields[Allocated] : fields[Requested];
    if (!words)
      throw BadInput(fmt::format(
          "line {}: a job of the Standard Workload Format has 18 numbers; mend or remove it", number));
    if (processors > INT32_MAX || std::ranges::any_of(std::array{Submit, RunTime, RequestedTime, Memory},
                                                      [&](Column column) { return fields.at(column) > 1e11; }))
      throw BadInput(
          fmt::format("line {}: its time, processors or memory are too large; mend or remove it", number));
    if (fields[Submit] < 0 || fields[RunTime] < 0 || processors < 1) {
      ++never_ran;
      continue;
    }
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
         number,
         fields[RequestedTime] >= 1 ? as_limit(span(RequestedTime)) : std::nullopt,
         fields[UserNumber] < 0 ? "" : fmt::format("{:.0f}", fields[UserNumber])});
  }
  if (never_ran > 0)
    trace.notes.push_back(fmt::format("{} jobs without a run time or processors are left out", never_ran));
  return trace;
}

}  // namespace oncue
