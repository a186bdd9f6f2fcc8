#pragma once

#include <string>
#include <vector>

#include "core/schema/json.hpp"

namespace oncue {

using Table = std::vector<std::vector<std::string>>;

/// With control characters spelt out, so that users' text cannot steer a terminal.
std::string printable(std::string_view text);

/// Prints rows in aligned columns.
void print_table(const Table& rows);

/// Prints those members of the object, so that a spreadsheet takes text for text.
void print_csv_row(const Json& object, const std::vector<std::string>& columns);

void print_json(const Json& value);
/// As one List for "json", and else as YAML.
void print_documents(const std::vector<Json>& documents, const std::string& format);
/// On standard error.
void warn(const std::string& warning);

}  // namespace oncue
