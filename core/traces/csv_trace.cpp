#include <array>
#include <utility>

#include <fmt/core.h>

#include "core/model/bad_input.hpp"
#include "core/model/lookup.hpp"
#include "core/traces/formats.hpp"

namespace oncue {
namespace {

constexpr std::array needed{"name", "queue", "submit", "runtime"};
constexpr std::array optional{"namespace", "pods", "priority"};

class CsvTrace {
 public:
  explicit CsvTrace(char separator) : has_decimal_commas_(separator == ';') {}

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

  Trace trace;

 private:
  void read_header(const Row& row) {
    header_ = row;
    for (std::size_t index = 0; index < row.size(); ++index) {
      auto name = column_name(row[index]);
      if (name.empty()) continue;
      const bool is_resource = !contains(needed, name) && !contains(optional, name);
      // The names of extended resources and huge pages keep their case.
      if (is_resource && (name.find('/') != std::string::npos || name.starts_with("hugepages-")))
        name = row[index];
      if (!columns_.emplace(name, index).second)
        throw BadInput(fmt::format("there are two columns {}; remove one", name));
      if (is_resource) resources_.push_back(name);
    }
    for (const auto* name : needed) {
      if (!columns_.contains(name))
        throw BadInput(fmt::format("the header has no column {}; it needs {}", name, joined(needed, ",")));
    }
  }

  std::string cell(const std::string& column) const {
    const auto* index = lookup(columns_, column);
    return index && *index < row_->size() ? (*row_)[*index] : "";
  }

  std::string number_in(const std::string& column) const {
    auto text = cell(column);
    if (has_decimal_commas_) std::ranges::replace(text, ',', '.');
    return text;
  }

  [[noreturn]] void refuse(const std::string& column, const char* wanted) const {
    throw BadInput(fmt::format("{} is \"{:.60}\"; write {}", column, cell(column), wanted));
  }

  std::int32_t integer_in(const std::string& column, std::int32_t otherwise, std::int32_t least,
                          const char* wanted) const {
    auto text = number_in(column);
    if (text.ends_with(".0")) text.resize(text.size() - 2);
    const auto number = text.empty() ? std::optional(otherwise) : parse_integer<std::int32_t>(text);
    if (!number || *number < least) refuse(column, wanted);
    return *number;
  }

  Duration submit_time() {
    const auto date = cell("submit").size() >= 8 ? parse_date(cell("submit")) : std::nullopt;
    const auto time = date ? std::optional(date->time_since_epoch()) : parse_span(number_in("submit"));
    if (!time)
      refuse("submit",
             "seconds, a duration such as 1h30m, or a date with the year first, such as 2026-03-04 09:00:00");
    if (std::exchange(trace.has_dates, date.has_value()) != date.has_value() && !trace.jobs.empty())
      refuse("submit", "dates in all rows, or in none");
    return *time;
  }

  void read_job(std::size_t line) {
    for (const auto* column : {"name", "queue"}) {
      if (cell(column).empty()) refuse(column, "a name");
    }
    const auto run_time = parse_span(number_in("runtime"));
    if (!run_time) refuse("runtime", "seconds, or a duration such as 1h30m or 01:30:00");
    Resources requests;
    for (const auto& resource : resources_) {
      if (cell(resource).empty()) continue;
      const auto amount = Quantity::parse(number_in(resource));
      if (!amount || *amount < Quantity{})
        refuse(resource, "what one pod needs, such as 2, 500m or 4Gi, or remove the column");
      if (!amount->is_zero()) requests[resource] = *amount;
    }
    const auto submit = submit_time();
    trace.jobs.push_back({cell("name"),
                          {cell("namespace").empty() ? "default" : cell("namespace"), cell("queue")},
                          submit,
                          *run_time,
                          integer_in("pods", 1, 1, "a whole number above 0"),
                          integer_in("priority", 0, INT32_MIN, "a whole number"),
                          pool_.intern(requests),
                          line});
  }

  bool has_decimal_commas_;
  Row header_;
  const Row* row_ = nullptr;
  std::map<std::string, std::size_t> columns_;
  std::vector<std::string> resources_;
  RequestPool pool_;
};

}  // namespace

Trace parse_csv_trace(std::string_view text, char separator, std::size_t line) {
  CsvTrace reader(separator);
  for_each_row(text, separator, true, line,
               [&](const Row& row, std::size_t number) { reader.take(row, number); });
  return std::move(reader.trace);
}

}  // namespace oncue
