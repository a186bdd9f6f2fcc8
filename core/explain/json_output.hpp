#pragma once

#include "core/explain/wording.hpp"
#include "core/schema/json.hpp"

// What `oncue explain -o json` prints, and the dashboard reads.
namespace oncue {

Json as_json(const Explanation& explanation, const Naming& naming, Time now);
/// For a job that has no Workload yet.
Json as_json(const Summary& summary);
Json as_json(const std::vector<HistoryEntry>& history, const Naming& naming);

template <class List, class Convert>
Json each_of(const List& list, Convert convert) {
  auto all = Json::array();
  for (const auto& each : list) all.push_back(convert(each));
  return all;
}

/// Null also for `never`.
inline Json time_or_null(const std::optional<Time>& time) {
  return time && *time != never ? Json(format_time(*time)) : Json();
}

}  // namespace oncue
