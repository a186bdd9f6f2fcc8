#pragma once

#include <vector>

#include "core/common/time.hpp"

// Small parts of sentences.
namespace oncue {

/// Such as "1h30m" or "2d4h": the two largest units.
std::string format_span(Duration span);
/// The time, and how far off it is.
std::string format_upcoming(Time time, Time now);
/// The time, and how long ago it was.
std::string format_past(Time time, Time now);
/// Such as "1 job" or "3 jobs".
std::string counted(std::size_t count, std::string_view noun);
/// Such as "a, b and c".
std::string listed_with_and(std::vector<std::string> items);

}  // namespace oncue
