#include "core/simulation/traces/trace.hpp"

#include <array>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/common/text_encoding.hpp"
#include "core/simulation/traces/formats.hpp"

namespace oncue {
namespace {

/// A title, or comments, may stand above the header.
constexpr std::size_t most_lines_above = 500;

bool is_standard_workload_row(std::string_view line) {
  std::size_t fields = 0;
  for (auto at = line.find_first_not_of(" \t"); at != std::string_view::npos; ++fields)
    at = line.find_first_not_of(" \t", line.find_first_of(" \t", at));
  return fields >= 18 && line.find_first_not_of("0123456789.-+eE \t") == std::string_view::npos;
}

std::set<std::string> columns_in(std::string_view line, char separator) {
  std::set<std::string> columns;
  for_each_row(line, separator, false, 1, [&](const Row& row, std::size_t) {
    for (const auto& cell : row) columns.insert(column_name(cell));
  });
  return columns;
}

/// What the file calls one of oncue's columns, as `column_name` gives it.
std::string name_in_file(const std::string& column, const TraceOptions& options) {
  for (const auto& [ours, theirs] : options.columns) {
    if (column_name(ours) == column) return column_name(theirs);
  }
  return column;
}

bool is_sacct_header(const std::set<std::string>& columns, const TraceOptions& options) {
  return (columns.contains("jobid") || columns.contains("jobidraw")) &&
         (columns.contains("alloctres") || columns.contains("reqtres") ||
          !columns.contains(name_in_file("runtime", options)));
}

bool is_csv_header(const std::set<std::string>& columns, const TraceOptions& options) {
  return std::ranges::count_if(std::array{"name", "queue", "submit", "runtime"}, [&](const char* name) {
           return columns.contains(name_in_file(name, options));
         }) > 1;
}

}  // namespace

std::string column_name(std::string_view cell) {
  std::string name;
  for (const char symbol : cell) {
    if (!contains(std::string_view(" _-\""), symbol))
      name += static_cast<char>(std::tolower(static_cast<unsigned char>(symbol)));
  }
  return name;
}

std::optional<std::int32_t> as_limit(Duration span) {
  const auto seconds = std::chrono::ceil<Seconds>(span).count();
  return seconds > INT32_MAX ? std::nullopt : std::optional(static_cast<std::int32_t>(seconds));
}

Ref<Resources> RequestPool::intern(const Resources& requests) {
  auto& known = known_[requests];
  if (!known) known = share(requests);
  return known;
}

Ref<TopologyRequest> TopologyCells::read(const std::string& cell) {
  if (cell.empty()) return nullptr;
  auto& known = known_[cell];
  if (known) return known;
  const auto mark = cell.find_first_of(":=");
  const auto how = mark == std::string::npos ? "required" : column_name(cell.substr(0, mark));
  const auto level = boost::trim_copy(cell.substr(mark + 1));
  if (column_name(cell) == "unconstrained") return known = share(TopologyRequest{.unconstrained = true});
  if (level.empty() || (how != "required" && how != "preferred"))
    throw BadInput(fmt::format(
        "topology is \"{:.60}\"; write a level such as rack, preferred:rack, or unconstrained", cell));
  return known = share(how == "required" ? TopologyRequest{.required = level}
                                         : TopologyRequest{.preferred = level});
}

Trace parse_trace(const std::string& bytes, const TraceOptions& options) {
  const auto whole = as_utf8(bytes);
  std::string_view text = whole;
  for (std::size_t number = 1; number <= most_lines_above && !text.empty(); ++number) {
    const auto line = text.substr(0, text.find('\n'));
    if (is_standard_workload_row(line) && !options.columns.empty())
      throw BadInput("the Standard Workload Format has no column names; leave out --column");
    if (is_standard_workload_row(line)) return parse_standard_workload(whole);
    for (const char separator : {',', ';', '\t', '|'}) {
      const auto columns = line.starts_with(';') || line.starts_with('#') ? std::set<std::string>{}
                                                                          : columns_in(line, separator);
      if (separator == '|' && is_sacct_header(columns, options))
        return parse_sacct_listing(text, number, options);
      if (is_csv_header(columns, options)) return parse_csv_trace(text, separator, number, options);
    }
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  throw BadInput(
      "it has no header that oncue knows; give a CSV file with name,queue,submit,runtime (--column maps other "
      "names), the output of `sacct --parsable2` with its header, or the Standard Workload Format");
}

}  // namespace oncue
