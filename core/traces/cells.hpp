#pragma once

#include <functional>
#include <vector>

#include "core/model/time.hpp"

// The text of a table, as people and programs save it. These throw BadInput.
namespace oncue {

using Row = std::vector<std::string>;

/// From UTF-8 or UTF-16, with or without a byte order mark, or else from Windows-1252. Lines end in "\n".
std::string as_utf8(const std::string& bytes);

/// Calls `take` with each row that is not empty, and the line that it starts on. Cells are trimmed.
void for_each_row(std::string_view text, char separator, bool has_quotes, std::size_t first_line,
                  const std::function<void(const Row&, std::size_t)>& take);

/// Seconds, Go's notation with days too, or Slurm's [DAYS-]HOURS:MINUTES:SECONDS.
std::optional<Duration> parse_span(std::string_view text);
/// A date that starts with its year, with or without a time and a zone. Without a zone it is UTC.
std::optional<Time> parse_date(std::string_view text);

}  // namespace oncue
