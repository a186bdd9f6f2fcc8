#include "core/simulation/traces/time_cells.hpp"

#include <array>
#include <regex>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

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

/// Zero for what is no unit.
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

/// Its number, from a name or its first three letters. Zero for anything else.
int month_named(const std::string& name) {
  constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  const auto* found =
      std::ranges::find_if(months, [&](std::string_view each) { return each.starts_with(name); });
  return name.size() < 3 || found == months.end() ? 0 : static_cast<int>(found - months.begin()) + 1;
}

/// What follows a date. It lies below zero, or past a day, where the zone takes it there.
std::optional<Duration> time_of_day(const std::string& text) {
  static const std::regex shape(
      R"((?:(?:t|[ ,-]+(?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:\.\d{1,9})?))? ?([ap]m)?)? ?(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?)");
  std::smatch parts;
  if (!std::regex_match(text, parts, shape)) return std::nullopt;
  auto hours = number_in(parts[1]);
  if (hours > (parts[4].matched ? 12 : 23) || number_in(parts[2]) > 59 || number_in(parts[3]) >= 60 ||
      number_in(parts[6]) > 23 || number_in(parts[7]) > 59)
    return std::nullopt;
  if (parts[4].matched) hours = (hours == 12 ? 0 : hours) + (parts[4] == "pm" ? 12 : 0);
  const auto zone = (number_in(parts[6]) * 60 + number_in(parts[7])) * (parts[5] == "-" ? -1 : 1);
  return from_seconds((hours * 60 + number_in(parts[2]) - zone) * 60 + number_in(parts[3]));
}

std::optional<Time> moment(const std::string& year, const std::string& month, const std::string& day,
                           const std::string& rest) {
  const auto number = parse_integer<int>(month).value_or(month_named(month));
  const auto midnight = parse_time(fmt::format("{}-{:02}-{:0>2}T00:00:00Z", year, number, day));
  const auto time = time_of_day(rest);
  return midnight && time ? std::optional(*midnight + *time) : std::nullopt;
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
  const auto both = [](std::optional<Time> time) { return DateReadings{time, time}; };
  if (const auto exact = contains(text, '.') ? std::nullopt : parse_time(std::string(text) + "Z"))
    return both(exact);
  static const std::regex weekday(R"(^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )");
  static const std::regex year_first(R"((\d{4})[-/.](\d\d?|[a-z]+)[-/.](\d\d?)(.*))");
  static const std::regex year_last(R"((\d\d?)[-/.](\d\d?)[-/.](\d{4})(.*))");
  static const std::regex day_and_name(R"((\d\d?)(?:st|nd|rd|th|\.)?[- ]([a-z]+)[.,]?[- ](\d{4})(.*))");
  static const std::regex name_and_day(R"(([a-z]+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(.*))");
  const auto lower = std::regex_replace(boost::to_lower_copy(std::string(text)), weekday, "");
  std::smatch parts;
  if (std::regex_match(lower, parts, year_first)) return both(moment(parts[1], parts[2], parts[3], parts[4]));
  if (std::regex_match(lower, parts, day_and_name)) return both(moment(parts[3], parts[2], parts[1], parts[4]));
  if (std::regex_match(lower, parts, name_and_day)) return both(moment(parts[3], parts[1], parts[2], parts[4]));
  if (!std::regex_match(lower, parts, year_last)) return {};
  return {moment(parts[3], parts[2], parts[1], parts[4]), moment(parts[3], parts[1], parts[2], parts[4])};
}

std::optional<Time> parse_date(std::string_view text) {
  const auto [day_first, month_first] = read_date(text);
  return day_first == month_first ? day_first : std::nullopt;
}

}  // namespace oncue
