#pragma once

#include "core/common/time.hpp"

// Days and months, all in UTC.
namespace oncue {

using Day = std::chrono::sys_days;
using Month = std::chrono::year_month;

/// From `start` up to, but not including, `end`.
struct Period {
  Time start;
  Time end;

  bool empty() const { return end <= start; }
  Period within(const Period& other) const { return {std::max(start, other.start), std::min(end, other.end)}; }
  std::int64_t seconds() const { return empty() ? 0 : std::chrono::floor<Seconds>(end - start).count(); }
  bool operator==(const Period&) const = default;
};

inline Day day_of(Time time) { return std::chrono::floor<std::chrono::days>(time); }
Month month_of(Time time);
Period period_of(Day day);
Period period_of(Month month);

/// Such as "2026-03-04" and "2026-03".
std::string format_day(Day day);
std::string format_month(Month month);
std::optional<Day> parse_day(std::string_view text);
std::optional<Month> parse_month(std::string_view text);

}  // namespace oncue
