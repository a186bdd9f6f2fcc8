#include "core/simulation/traces/time_cells.hpp"

#include <array>
#include <regex>
#include <vector>

#include <boost/algorithm/string/case_conv.hpp>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

constexpr std::size_t longest_cell = 60;
constexpr double most_seconds = 1e11;

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && number >= 0 && number < most_seconds
             ? std::optional(number)
             : std::nullopt;
}

double number_in(const std::ssub_match& part) {
  return part.matched ? parse_number(part.str()).value_or(most_seconds) : 0;
}

Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

/// Zero if `unit` is unknown.
double seconds_in(std::string unit) {
  constexpr std::array<std::pair<std::string_view, double>, 18> units{{{"ns", 1e-9},
                                                                       {"us", 1e-6},
                                                                       {"µs", 1e-6},
                                                                       {"ms", 1e-3},
                                                                       {"s", 1},
                                                                       {"sec", 1},
                                                                       {"second", 1},
                                                                       {"m", 60},
                                                                       {"min", 60},
                                                                       {"minute", 60},
                                                                       {"h", 3600},
                                                                       {"hr", 3600},
                                                                       {"hour", 3600},
                                                                       {"d", 86'400},
                                                                       {"day", 86'400},
                                                                       {"w", 604'800},
                                                                       {"wk", 604'800},
                                                                       {"week", 604'800}}};
  if (unit.size() > 2 && unit.ends_with('s') && unit != "µs") unit.pop_back();
  const auto* found = std::ranges::find(units, unit, [](const auto& each) { return each.first; });
  return found == units.end() ? 0 : found->second;
}

/// Each of the dates, alone and with each way to write a time and a zone.
std::vector<std::string> with_times(std::initializer_list<const char*> dates) {
  std::vector<std::string> formats;
  for (const std::string date : dates) {
    for (const auto* time :
         {"", " %H:%M:%E*S", " %H:%M", " %I:%M:%E*S %p", " %I:%M %p", "-%H:%M:%E*S", "-%H:%M"})
      formats.push_back(date + time);
  }
  // Formats with a zone come last, so that the end of "2026-03-04-05:00" is read as a time, not as an offset.
  for (std::size_t index = 0, count = formats.size(); index < count; ++index)
    formats.push_back(formats[index] + " %Ez");
  return formats;
}

std::optional<Time> parse_any(const std::vector<std::string>& formats, const std::string& text) {
  for (const auto& format : formats) {
    if (const auto time = parse_time_as(format, text)) return time;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Duration> parse_span(std::string_view text) {
  if (const auto seconds = parse_number(text)) return from_seconds(*seconds);
  if (text.size() > longest_cell) return std::nullopt;
  auto rest = boost::to_lower_copy(std::string(text));
  static const std::regex clock(R"((?:(\d+)(?:-| ?d(?:ays?)?,? ?))?(\d+):(\d\d?):(\d\d?(?:\.\d+)?))");
  static const std::regex iso(R"(p(\d+w)?(\d+d)?(?:t(.+))?)");
  static const std::regex term(R"((\d+\.?\d*|\.\d+) ?([^\d ,.]+),? ?(?:and )?)");
  std::smatch parts;
  double total = 0;
  if (std::regex_match(rest, parts, clock)) {
    total = ((number_in(parts[1]) * 24 + number_in(parts[2])) * 60 + number_in(parts[3])) * 60 +
            number_in(parts[4]);
    return total < most_seconds ? std::optional(from_seconds(total)) : std::nullopt;
  }
  if (std::regex_match(rest, parts, iso)) rest = parts.format("$1$2$3");
  do {
    if (!std::regex_search(rest, parts, term, std::regex_constants::match_continuous) ||
        seconds_in(parts[2]) == 0)
      return std::nullopt;
    const auto count = parse_number(parts.str(1));
    if (!count) return std::nullopt;
    total += *count * seconds_in(parts[2]);
    rest = parts.suffix();
  } while (!rest.empty());
  return total < most_seconds ? std::optional(from_seconds(total)) : std::nullopt;
}

DateReadings read_date(std::string_view text) {
  if (text.size() < 8 || text.size() > longest_cell || parse_number(text)) return {};
  if (const auto exact = parse_time_as("%E4Y-%m-%dT%H:%M:%E*S", text)) return {exact, exact};
  static const auto unambiguous =
      with_times({"%E4Y-%m-%d", "%E4Y/%m/%d", "%E4Y.%m.%d", "%E4Y-%b-%d", "%E4Y/%b/%d", "%d %b %E4Y",
                  "%d. %b %E4Y", "%d-%b-%E4Y", "%b %d %E4Y"});
  static const auto day_first = with_times({"%d/%m/%E4Y", "%d.%m.%E4Y", "%d-%m-%E4Y"});
  static const auto month_first = with_times({"%m/%d/%E4Y", "%m.%d.%E4Y", "%m-%d-%E4Y"});
  // Strips weekdays, ordinals, punctuation and the like, which would otherwise multiply the formats.
  static const std::regex filler(
      R"(^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(\d)(?:st|nd|rd|th|t)|(sep)t\b\.?|([a-z])\.|,| at |utc|gmt)");
  const auto plain = std::regex_replace(boost::to_lower_copy(std::string(text)), filler, "$1$2$3 ");
  if (const auto time = parse_any(unambiguous, plain)) return {time, time};
  return {parse_any(day_first, plain), parse_any(month_first, plain)};
}

std::optional<Time> parse_date(std::string_view text) {
  const auto [day_first, month_first] = read_date(text);
  return day_first == month_first ? day_first : std::nullopt;
}

}  // namespace oncue
