#include "core/model/maintenance.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "core/common/lookup.hpp"
#include "core/model/names.hpp"

namespace oncue {

std::optional<std::vector<MaintenanceWindow>> parse_maintenance(const std::string& text) {
  std::vector<std::string> intervals;
  boost::split(intervals, text, boost::is_any_of(","));
  std::vector<MaintenanceWindow> windows;
  for (const std::string_view interval : intervals) {
    const auto slash = interval.find('/');
    if (slash == std::string_view::npos) return std::nullopt;
    const auto start = parse_time(interval.substr(0, slash));
    const auto end = parse_time(interval.substr(slash + 1));
    if (!start || !end || *end <= *start) return std::nullopt;
    windows.push_back({*start, *end});
  }
  return windows;
}

std::vector<MaintenanceWindow> maintenance_of(const Metadata& node) {
  const auto* text = lookup(node.annotations, names::unavailable_annotation);
  return (text ? parse_maintenance(*text) : std::nullopt).value_or(std::vector<MaintenanceWindow>{});
}

}  // namespace oncue
