#pragma once

#include <string>
#include <vector>

namespace oncue {

using Table = std::vector<std::vector<std::string>>;

/// With control characters spelt out, so that users' text cannot steer a terminal.
std::string printable(std::string_view text);

/// Prints rows in aligned columns.
void print_table(const Table& rows);

}  // namespace oncue
