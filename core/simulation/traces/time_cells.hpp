#pragma once

#include "core/common/time.hpp"

// Dates and durations, as people and programs write them in tables.
namespace oncue {

/// Accepts seconds; numbers with units, as in "1h30m", "90 min" or "PT90M"; or H:MM:SS after optional days, as
/// in Slurm's "1-02:00:00" and Python's "1 day, 2:00:00".
std::optional<Duration> parse_span(std::string_view text);

/// A date such as 03/04/2026 has two readings, 25/12/2026 only the first, and 2026-03-04 the same for both.
struct DateReadings {
  std::optional<Time> day_first;
  std::optional<Time> month_first;
};

/// With or without a time and a zone. Without a zone it is UTC.
DateReadings read_date(std::string_view text);
/// Empty unless it can be read in one way only.
std::optional<Time> parse_date(std::string_view text);

}  // namespace oncue
