#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace oncue {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;
using Seconds = std::chrono::seconds;

/// The end of what has no limit.
inline constexpr Time never = Time::max();

/// The API stores whole seconds. Truncate a time with this before writing it, or comparing it with a stored
/// one.
constexpr Time as_stored(Time time) { return time == never ? never : std::chrono::floor<Seconds>(time); }

constexpr Time later_by(Time time, Duration span) { return time == never ? never : time + span; }

/// Sets `deadline` to `time`, unless it is already earlier.
constexpr void no_later_than(std::optional<Time>& deadline, Time time) {
  if (!deadline || time < *deadline) deadline = time;
}

/// `base`, doubled for each try after the first, up to `longest`.
Duration backoff(Duration base, Duration longest, std::int64_t tries);

/// `format` is that of `absl::ParseTime`. Without a zone the time is UTC.
std::optional<Time> parse_time_as(std::string_view format, std::string_view text);
/// RFC 3339.
std::optional<Time> parse_time(std::string_view text);
std::string format_time(Time time);

/// Go's notation, such as "1h30m" or "1.5s".
std::optional<Duration> parse_duration(std::string_view text);

/// A short, rounded span, as in kubectl's AGE column.
std::string format_age(Duration age);

}  // namespace oncue
