#include "app/io/usage_output.hpp"

#include <cmath>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/quota/budgets.hpp"

namespace oncue {
namespace {

constexpr std::array hour_columns{"hours", "borrowedHours", "lostHours"};

bool has_costs(const Json& report) {
  return std::ranges::any_of(member(report, "rows"), [](const Json& row) { return row.contains("cost"); });
}

std::vector<std::string> key_columns(const Json& report) {
  auto columns = texts_of(member(report, "by"));
  columns.emplace_back("resource");
  return columns;
}

}  // namespace

Table usage_table(const Json& report) {
  const auto keys = key_columns(report);
  Table table(1);
  for (const auto& key : keys) table[0].push_back(boost::to_upper_copy(key));
  table[0].insert(table[0].end(), {"HOURS", "BORROWED", "LOST"});
  if (has_costs(report)) table[0].emplace_back("COST");
  for (const auto& row : member(report, "rows")) {
    auto& cells = table.emplace_back();
    for (const auto& key : keys)
      cells.push_back(text_of(member(row, key)).empty() ? "-" : text_of(member(row, key)));
    for (const auto* column : hour_columns)
      cells.push_back(format_hours(text_of(member(row, "resource")), row.value(column, 0.0)));
    if (row.contains("cost")) cells.push_back(fmt::format("{:.2f}", row.value("cost", 0.0)));
  }
  return table;
}

void print_usage_table(const Json& report) {
  member(report, "rows").empty() ? fmt::print("Nothing was used.\n") : print_table(usage_table(report));
}

void print_usage_csv(const Json& report) {
  auto columns = key_columns(report);
  columns.insert(columns.end(), hour_columns.begin(), hour_columns.end());
  if (has_costs(report)) columns.emplace_back("cost");
  fmt::print("{}\n", joined(columns, ","));
  for (auto row : member(report, "rows")) {
    for (const auto* column : hour_columns) row[column] = std::round(row.value(column, 0.0) * 1e6) / 1e6;
    print_csv_row(row, columns);
  }
}

}  // namespace oncue
