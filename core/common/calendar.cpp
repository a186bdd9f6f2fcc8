#include "core/common/calendar.hpp"

namespace oncue {

Month month_of(Time time) {
  const std::chrono::year_month_day date(day_of(time));
  return date.year() / date.month();
}

Period period_of(Day day) { return {day, day + std::chrono::days(1)}; }
Period period_of(Month month) { return {Day(month / 1), Day((month + std::chrono::months(1)) / 1)}; }

std::string format_day(Day day) { return format_time(day).substr(0, 10); }
std::string format_month(Month month) { return format_day(month / 1).substr(0, 7); }

std::optional<Day> parse_day(std::string_view text) {
  const auto time = parse_time_as("%Y-%m-%d", text);
  // The parser would also take "26-03-04", for the year 26.
  return time && format_day(day_of(*time)) == text ? std::optional(day_of(*time)) : std::nullopt;
}

std::optional<Month> parse_month(std::string_view text) {
  const auto first = parse_day(std::string(text) + "-01");
  return first ? std::optional(month_of(*first)) : std::nullopt;
}

}  // namespace oncue
