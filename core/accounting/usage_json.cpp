#include "core/accounting/usage_json.hpp"

#include <cmath>

#include <fmt/core.h>

namespace oncue {
namespace {

double in_hours(Quantity seconds) { return seconds.approximate() / 3600; }

}  // namespace

Json as_json(const UsageReport& report) {
  const auto& [days, by, namespace_name, shows_workers] = report.query;
  Json json{{"from", format_day(day_of(days.start))},
            {"to", format_day(day_of(days.end - Seconds(1)))},
            {"by", Json::array()},
            {"rows", Json::array()}};
  if (!namespace_name.empty()) json["namespace"] = namespace_name;
  for (const auto dimension : by) json["by"].push_back(name_of(dimension));
  for (const auto& [keys, resource, usage, cost] : report.rows) {
    auto& row = json["rows"].emplace_back(Json{{"resource", resource},
                                               {"hours", in_hours(usage.used)},
                                               {"borrowedHours", in_hours(usage.borrowed)},
                                               {"lostHours", in_hours(usage.lost)}});
    for (std::size_t index = 0; index < by.size(); ++index) row[name_of(by[index])] = keys[index];
    if (cost) row["cost"] = std::round(*cost * 1e6) / 1e6;
  }
  for (const auto& [flavor, resource] : report.unpriced)
    json["warnings"].push_back(
        fmt::format("the cost leaves out {} in flavor {}, which has no price", resource, flavor));
  return json;
}

Json as_json(const TrackedAttempt& attempt) {
  const auto& recorded = attempt.recorded;
  Json json{{"id", attempt_id(attempt.uid, recorded.start)},
            {"namespace", attempt.workload.namespace_},
            {"workload", attempt.workload.name},
            {"localQueue", attempt.consumer.local_queue},
            {"queue", attempt.consumer.cluster_queue},
            {"user", attempt.consumer.user},
            {"start", format_time(recorded.start)},
            {"end", format_time(recorded.ending->at)},
            {"evicted", recorded.ending->evicted},
            {"seconds", Json::object()}};
  for (const auto& step : recorded.steps) {
    if (!step.cluster.empty()) json["cluster"] = step.cluster;
  }
  for (const auto& [slot, seconds] : total_of(recorded))
    json["seconds"][slot.flavor][slot.resource] = seconds.approximate();
  return json;
}

}  // namespace oncue
