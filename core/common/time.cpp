#include "core/common/time.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

namespace oncue {
namespace {

namespace chrono = std::chrono;

/// Whether `text` starts like `shape`, in which 0 stands for any digit.
bool shaped_like(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text.substr(0, shape.size()), shape, [](char seen, char wanted) {
    return wanted == '0' ? seen >= '0' && seen <= '9' : seen == wanted;
  });
}

int digits(std::string_view text, std::size_t start, std::size_t count) {
  int value = 0;
  for (const char digit : text.substr(start, count)) value = value * 10 + (digit - '0');
  return value;
}

std::optional<chrono::minutes> parse_zone(std::string_view zone) {
  if (zone == "Z") return chrono::minutes{0};
  if (zone.size() != 6 || !(shaped_like(zone, "+00:00") || shaped_like(zone, "-00:00"))) return std::nullopt;
  const chrono::minutes offset{digits(zone, 1, 2) * 60 + digits(zone, 4, 2)};
  return zone.front() == '+' ? offset : -offset;
}

}  // namespace

Duration backoff(Duration base, Duration longest, std::int64_t tries) {
  for (; tries > 1 && base > Duration::zero() && base < longest; --tries) base *= 2;
  return std::max(std::min(base, longest), Duration::zero());
}

std::optional<Time> parse_time(std::string_view text) {
  constexpr std::string_view shape = "0000-00-00T00:00:00";
  if (!shaped_like(text, shape)) return std::nullopt;
  auto rest = text.substr(shape.size());
  if (rest.starts_with('.')) rest.remove_prefix(std::min(rest.find_first_not_of("0123456789", 1), rest.size()));
  const auto zone = parse_zone(rest);
  const auto date = chrono::year{digits(text, 0, 4)} / digits(text, 5, 2) / digits(text, 8, 2);
  const chrono::hours hour{digits(text, 11, 2)};
  const chrono::minutes minute{digits(text, 14, 2)};
  const Seconds second{digits(text, 17, 2)};
  if (!zone || !date.ok() || hour.count() > 23 || minute.count() > 59 || second.count() > 59)
    return std::nullopt;
  return Time{chrono::sys_days{date}} + hour + minute + second - *zone;
}

std::string format_time(Time time) {
  const auto day = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date{day};
  const chrono::hh_mm_ss clock{time - day};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

std::optional<Duration> parse_duration(std::string_view text) {
  struct Unit {
    std::string_view name;
    double milliseconds;
  };
  static constexpr std::array<Unit, 7> units{
      {{"ns", 1e-6}, {"us", 1e-3}, {"µs", 1e-3}, {"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 3.6e6}}};
  constexpr double longest = 9.2e12;  // Go's limit, about 290 years
  constexpr std::string_view numerals = "0123456789.";
  if (text == "0") return Duration::zero();
  if (text.empty()) return std::nullopt;
  double total = 0;
  while (!text.empty()) {
    const auto number = text.substr(0, text.find_first_not_of(numerals));
    text.remove_prefix(number.size());
    const auto name = text.substr(0, text.find_first_of(numerals));
    text.remove_prefix(name.size());
    double count = 0;
    const auto [end, error] = std::from_chars(number.begin(), number.end(), count);
    const auto* unit = std::ranges::find(units, name, &Unit::name);
    if (error != std::errc{} || end != number.end() || unit == units.end()) return std::nullopt;
    total += count * unit->milliseconds;
  }
  if (total > longest) return std::nullopt;
  return Duration{std::llround(total)};
}

std::string format_age(Duration age) {
  const auto seconds = std::max<std::int64_t>(chrono::floor<Seconds>(age).count(), 0);
  if (seconds < 120) return fmt::format("{}s", seconds);
  const auto minutes = seconds / 60;
  if (minutes < 10 && seconds % 60 != 0) return fmt::format("{}m{}s", minutes, seconds % 60);
  if (minutes < 180) return fmt::format("{}m", minutes);
  const auto hours = minutes / 60;
  return hours < 48 ? fmt::format("{}h", hours) : fmt::format("{}d", hours / 24);
}

}  // namespace oncue
