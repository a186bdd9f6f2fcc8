#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/simulation/traces/csv_columns.hpp"
#include "core/simulation/traces/formats.hpp"

namespace oncue {
namespace {

/// Spreadsheets write 1 as "1.0" or "1E+00".
std::optional<std::int32_t> parse_whole(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool is_whole = error == std::errc{} && end == text.end() && number == std::trunc(number);
  return is_whole && number >= INT32_MIN && number <= INT32_MAX
             ? std::optional(static_cast<std::int32_t>(number))
             : std::nullopt;
}

class CsvTrace {
 public:
  CsvTrace(char separator, const TraceOptions& options) : separator_(separator), options_(options) {}

  void take(const Row& row, std::size_t line) try {
    if (header_.empty()) return read_header(row);
    if (std::any_of(row.begin() + std::min(std::ssize(row), std::ssize(header_)), row.end(),
                    std::not_fn(&std::string::empty)))
      throw BadInput("it has more cells than the header; quote a cell that holds the separator");
    row_ = &row;
    read_job(line);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("line {}: {}", line, error.what()));
  }

  /// One unambiguous date, such as 25/12/2026, decides the order of day and month for all rows.
  Trace finish() && {
    const auto lacking = [&](std::optional<Time> DateReadings::*reading) {
      return std::ranges::find(dates_, std::optional<Time>(), reading);
    };
    const auto line_of = [&](auto date) {
      return trace_.jobs[static_cast<std::size_t>(date - dates_.begin())].line;
    };
    const auto month_first = lacking(&DateReadings::day_first);
    const auto day_first = lacking(&DateReadings::month_first);
    const auto two_ways =
        std::ranges::find_if(dates_, [](const auto& date) { return date.day_first != date.month_first; });
    constexpr auto advice = "write the year first, as in 2026-03-04";
    if (day_first != dates_.end() && month_first != dates_.end())
      throw BadInput(fmt::format("line {}: submit has the day first, but line {} has the month first; {}",
                                 line_of(day_first), line_of(month_first), advice));
    if (day_first == dates_.end() && month_first == dates_.end() && two_ways != dates_.end())
      throw BadInput(fmt::format("line {}: submit could be {:.10} or {:.10}; {}", line_of(two_ways),
                                 format_time(*two_ways->day_first), format_time(*two_ways->month_first),
                                 advice));
    for (std::size_t index = 0; index < dates_.size(); ++index) {
      const auto& date = dates_[index];
      trace_.jobs[index].submit =
          (month_first == dates_.end() ? date.day_first : date.month_first)->time_since_epoch();
    }
    return std::move(trace_);
  }

 private:
  void read_header(const Row& row) {
    header_ = row;
    columns_ = CsvColumns::of(row, options_);
    if (!columns_.unused.empty())
      trace_.notes.push_back(fmt::format("these columns are not used: {:.300}; --column can give one a meaning",
                                         joined(columns_.unused, ", ")));
    for (const auto& resource : columns_.resources) {
      if (!options_.resources.empty() && !options_.resources.contains(resource))
        trace_.notes.push_back(fmt::format(
            "no queue has quota for {0}, so jobs that ask for it never start; --column {0}= leaves it out",
            resource));
    }
  }

  std::string cell(const std::string& column) const {
    const auto* index = lookup(columns_.positions, column);
    return index && *index < row_->size() ? (*row_)[*index] : "";
  }

  /// The decimal mark is a comma if the separator is a semicolon, and otherwise a point. The other mark is
  /// accepted too, unless it could be a thousands separator, as in "1,500".
  std::string number_in(const std::string& column) const {
    auto text = cell(column);
    const auto other = text.find(separator_ == ';' ? '.' : ',');
    const auto digits = [&](std::size_t from) {
      return std::min(text.find_first_not_of("0123456789", from), text.size()) - from;
    };
    if (other <= 3 && text[0] != '0' && digits(0) == other && digits(other + 1) == 3)
      refuse(column, "it without a mark between thousands, or with other than three decimals");
    if (const auto comma = text.find(','); comma != std::string::npos && digits(comma + 1) > 0)
      text[comma] = '.';
    return text;
  }

  [[noreturn]] void refuse(const std::string& column, const char* wanted) const {
    throw BadInput(fmt::format("{} is \"{:.60}\"; write {}", column, cell(column), wanted));
  }

  std::int32_t integer_in(const std::string& column, std::int32_t otherwise, std::int32_t least,
                          const char* wanted) const {
    const auto text = number_in(column);
    const auto number = text.empty() ? std::optional(otherwise) : parse_whole(text);
    if (!number || *number < least) refuse(column, wanted);
    return *number;
  }

  /// Returns zero for a date. `finish` fills it in, once the order of day and month is known.
  Duration submit_time() {
    const auto date = read_date(cell("submit"));
    const bool is_date = date.day_first || date.month_first;
    const auto time = is_date ? Duration{} : parse_span(number_in("submit"));
    if (!time) refuse("submit", "seconds, a duration such as 1h30m, or a date such as 2026-03-04 09:00:00");
    if (std::exchange(trace_.has_dates, is_date) != is_date && !trace_.jobs.empty())
      refuse("submit", "dates in all rows, or in none");
    if (is_date) dates_.push_back(date);
    return *time;
  }

  std::optional<std::int32_t> time_limit() const {
    if (cell("limit").empty() || column_name(cell("limit")) == "unlimited") return std::nullopt;
    const auto span = parse_span(number_in("limit"));
    if (!span || *span == Duration{})
      refuse("limit", "seconds above 0, a duration such as 1h30m or 01:30:00, or nothing for no limit");
    return as_limit(*span);
  }

  Quantity amount_of(const std::string& resource, std::size_t line) {
    const bool is_in_bytes =
        resource == "memory" || resource == "ephemeral-storage" || resource.starts_with("hugepages-");
    auto text = number_in(resource);
    if (is_in_bytes && text.ends_with('B')) text.pop_back();
    if (const auto space = text.rfind(' '); is_in_bytes && space != std::string::npos &&
                                            std::isalpha(static_cast<unsigned char>(text[space + 1])) != 0)
      text.erase(space, 1);
    const auto amount = Quantity::parse(text);
    if (!amount || *amount < Quantity{})
      refuse(resource, is_in_bytes ? "what one pod needs, such as 4Gi or 500Mi"
                                   : "what one pod needs, such as 2 or 500m");
    const char* doubt = nullptr;
    if (is_in_bytes && !amount->is_zero() && *amount < Quantity::of(1'000'000))
      doubt = "which counts as bytes; write a unit, as in 16Gi";
    if (contains(resource, '/') && amount->rounded_up_to(Quantity::of(1)) != *amount)
      doubt = "which Kubernetes rounds up to a whole device";
    if (doubt && doubted_.insert(resource).second)
      trace_.notes.push_back(
          fmt::format("line {} and any like it: {} is {:.60}, {}", line, resource, cell(resource), doubt));
    return *amount;
  }

  void read_job(std::size_t line) {
    if (cell("name").empty()) refuse("name", "a name");
    if (cell("queue").empty() && !options_.has_one_queue) refuse("queue", "a name");
    const auto run_time = parse_span(number_in("runtime"));
    if (!run_time) refuse("runtime", "seconds, or a duration such as 1h30m or 01:30:00");
    Resources requests;
    for (const auto& resource : columns_.resources) {
      if (cell(resource).empty()) continue;
      if (const auto amount = amount_of(resource, line); !amount.is_zero()) requests[resource] = amount;
    }
    const auto submit = submit_time();
    const bool names_class = std::isalpha(static_cast<unsigned char>(cell("priority")[0])) != 0;
    trace_.jobs.push_back(
        {cell("name"),
         {cell("namespace").empty() ? "default" : cell("namespace"), cell("queue")},
         submit,
         *run_time,
         integer_in("pods", 1, 1, "a whole number above 0"),
         names_class ? 0 : integer_in("priority", 0, INT32_MIN, "a whole number, or a priority class"),
         pool_.intern(requests),
         line,
         time_limit(),
         cell("user"),
         cell(names_class && cell("priorityclass").empty() ? "priority" : "priorityclass"),
         topologies_.read(cell("topology"))});
  }

  Trace trace_;
  char separator_;
  const TraceOptions& options_;
  /// Each job's submit date, if the trace has dates.
  std::vector<DateReadings> dates_;
  Row header_;
  const Row* row_ = nullptr;
  CsvColumns columns_;
  std::set<std::string> doubted_;
  TopologyCells topologies_;
  RequestPool pool_;
};

}  // namespace

Trace parse_csv_trace(std::string_view text, char separator, std::size_t line, const TraceOptions& options) {
  CsvTrace reader(separator, options);
  for_each_row(text, separator, true, line,
               [&](const Row& row, std::size_t number) { reader.take(row, number); });
  return std::move(reader).finish();
}

}  // namespace oncue
