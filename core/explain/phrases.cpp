#include "core/explain/phrases.hpp"

#include <array>

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {

std::string format_span(Duration span) {
  static constexpr std::array<std::pair<std::int64_t, char>, 4> units{
      {{86'400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}}};
  const auto seconds = std::max<std::int64_t>(std::chrono::round<Seconds>(span).count(), 0);
  for (std::size_t index = 0; index + 1 < units.size(); ++index) {
    const auto [large, symbol] = units.at(index);
    const auto [small, next_symbol] = units.at(index + 1);
    if (seconds < large) continue;
    const auto rest = seconds % large / small;
    return fmt::format("{}{}{}", seconds / large, symbol,
                       rest == 0 ? "" : fmt::format("{}{}", rest, next_symbol));
  }
  return fmt::format("{}s", seconds);
}

std::string format_upcoming(Time time, Time now) {
  return fmt::format("{}, in {}", format_time(time), format_span(time - now));
}

std::string format_past(Time time, Time now) {
  return fmt::format("{}, {} ago", format_time(time), format_span(now - time));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed_with_and(std::vector<std::string> items) {
  if (items.size() < 2) return joined(items, "");
  const auto last = std::move(items.back());
  items.pop_back();
  return joined(items, ", ") + " and " + last;
}

}  // namespace oncue
