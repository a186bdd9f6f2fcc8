#include "core/simulation/traces/csv_columns.hpp"

#include <array>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/simulation/traces/formats.hpp"

namespace oncue {
namespace {

constexpr std::array required_columns{"name", "queue", "submit", "runtime"};
constexpr std::array optional_columns{"namespace", "pods", "priority", "priorityclass",
                                      "limit",     "user", "topology"};

bool is_field(const std::string& name) {
  return contains(required_columns, name) || contains(optional_columns, name);
}

/// oncue's name for a column. Empty if it is neither a field nor a resource.
std::string meaning_of(const std::string& cell, const TraceOptions& options) {
  auto name = column_name(cell);
  if (name == "timelimit") return "limit";
  if (is_field(name) || name == "cpu" || name == "memory") return name;
  if (name == "ephemeralstorage") return "ephemeral-storage";
  const auto covered =
      std::ranges::find_if(options.resources, [&](const auto& each) { return boost::iequals(each, cell); });
  if (covered != options.resources.end()) return *covered;
  return name.ends_with("/gpu") || name.starts_with("hugepages") ? cell : "";
}

/// For a column such as "gpus", which counts only if no other has that meaning.
std::string loose_meaning_of(const std::string& cell, const TraceOptions& options) {
  const auto name = column_name(cell);
  if (name == "cpus") return "cpu";
  if (name != "gpu" && name != "gpus") return {};
  std::vector<std::string> kinds;
  std::ranges::copy_if(options.resources, std::back_inserter(kinds),
                       [](const auto& each) { return each.ends_with("/gpu"); });
  if (kinds.size() > 1)
    throw BadInput(
        fmt::format("the column {} could be {}; say which with --column", cell, joined(kinds, " or ")));
  return kinds.empty() ? "gpu" : kinds.front();
}

/// From --column.
std::map<std::string, std::size_t> mapped_positions(const Row& header, const TraceOptions& options) {
  std::map<std::string, std::size_t> positions;
  for (const auto& [ours, theirs] : options.columns) {
    auto meaning = contains(ours, '/') ? ours : meaning_of(ours, options);
    if (meaning.empty()) meaning = loose_meaning_of(ours, options);
    if (meaning.empty())
      throw BadInput(fmt::format("--column {}={}: before the = write a resource, or one of {}, {}", ours,
                                 theirs, joined(required_columns, ", "), joined(optional_columns, ", ")));
    if (theirs.empty()) {
      positions[meaning] = header.size();
      continue;
    }
    const auto found = std::ranges::find(header, column_name(theirs), column_name);
    if (found == header.end())
      throw BadInput(fmt::format("--column {}={}: the header has no such column, but {:.300}", ours, theirs,
                                 joined(header, ", ")));
    positions[meaning] = static_cast<std::size_t>(found - header.begin());
  }
  return positions;
}

}  // namespace

CsvColumns CsvColumns::of(const Row& header, const TraceOptions& options) {
  const auto mapped = mapped_positions(header, options);
  CsvColumns columns{mapped};
  auto& positions = columns.positions;
  const auto is_used = [&](std::size_t index) {
    return header[index].empty() ||
           std::ranges::any_of(positions, [&](const auto& each) { return each.second == index; });
  };
  for (std::size_t index = 0; index < header.size(); ++index) {
    const auto meaning = is_used(index) ? "" : meaning_of(header[index], options);
    if (!meaning.empty() && !positions.emplace(meaning, index).second && !mapped.contains(meaning))
      throw BadInput(fmt::format("there are two columns {}; remove one", meaning));
  }
  const bool has_gpus =
      std::ranges::any_of(positions, [](const auto& each) { return each.first.ends_with("/gpu"); });
  for (std::size_t index = 0; index < header.size(); ++index) {
    if (is_used(index)) continue;
    const auto meaning = has_gpus && column_name(header[index]).starts_with("gpu")
                             ? ""
                             : loose_meaning_of(header[index], options);
    if (meaning.empty() || !positions.emplace(meaning, index).second) columns.unused.push_back(header[index]);
  }
  std::erase_if(positions, [&](const auto& each) { return each.second == header.size(); });
  for (const std::string name : required_columns) {
    if (!positions.contains(name) && !(name == "queue" && options.has_one_queue))
      throw BadInput(fmt::format(
          "the header has no column {0}; it needs {1}. If one has another name, give --column {0}=NAME", name,
          joined(required_columns, ",")));
  }
  for (const auto& [name, index] : positions) {
    if (!is_field(name)) columns.resources.push_back(name);
  }
  return columns;
}

}  // namespace oncue
