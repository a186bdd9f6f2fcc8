#pragma once

#include <functional>
#include <string>
#include <vector>

// Splits CSV and similar tables into rows and cells. Throws BadInput.
namespace oncue {

using Row = std::vector<std::string>;

/// Calls `take` with each row that is not empty, and the line that it starts on. Cells are trimmed.
void for_each_row(std::string_view text, char separator, bool has_quotes, std::size_t first_line,
                  const std::function<void(const Row&, std::size_t)>& take);

}  // namespace oncue
