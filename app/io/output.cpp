#include "app/io/output.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

std::size_t width_of(const std::string& text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; }));
}

/// A CSV cell. Text that starts like a formula is prefixed with a quote, or a spreadsheet would run it.
std::string as_cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : to_text(value);
  auto text = printable(text_of(value));
  if (const auto first = text.find_first_not_of(' ');
      first != std::string::npos && contains(std::string_view("=+-@"), text[first]))
    text = fmt::format("'{}", text);
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char symbol : text) quoted.append(symbol == '"' ? 2 : 1, symbol);
  return quoted + '"';
}

}  // namespace

std::string printable(std::string_view text) {
  std::string plain;
  unsigned char before = 0;
  for (const char symbol : text) {
    const auto code = static_cast<unsigned char>(symbol);
    // The C1 control characters take two bytes in UTF-8.
    const bool is_high_control = before == 0xC2 && code >= 0x80 && code < 0xA0;
    if (is_high_control) plain.pop_back();
    plain +=
        code < ' ' || code == 0x7F || is_high_control ? fmt::format("\\u{:04x}", code) : std::string(1, symbol);
    before = code;
  }
  return plain;
}

void print_table(const Table& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], width_of(printable(row[column])));
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const auto cell = printable(row[column]);
      line.append(cell).append(widths[column] - width_of(cell) + 3, ' ');
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

void print_csv_row(const Json& object, const std::vector<std::string>& columns) {
  std::vector<std::string> cells;
  cells.reserve(columns.size());
  for (const auto& column : columns) cells.push_back(as_cell(member(object, column)));
  fmt::print("{}\n", joined(cells, ","));
}

void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(2, ' ', true, Json::error_handler_t::replace));
}

void print_documents(const std::vector<Json>& documents, const std::string& format) {
  if (format == "json") return print_json({{"apiVersion", "v1"}, {"kind", "List"}, {"items", documents}});
  for (const auto& document : documents) fmt::print("---\n{}\n", to_yaml(document));
}

void warn(const std::string& warning) { fmt::print(stderr, "warning: {}\n", printable(warning)); }

}  // namespace oncue
