#pragma once

#include "core/model/metadata.hpp"

namespace oncue {

/// A period in which a Node is planned to be out of service.
struct MaintenanceWindow {
  Time start;
  Time end;

  bool overlaps(Time from, Time until) const { return start < until && from < end; }
};

/// Reads `oncue/unavailable`: ISO 8601 intervals, "start/end", with commas between them. Empty if one is not
/// valid, or does not end after its start.
std::optional<std::vector<MaintenanceWindow>> parse_maintenance(const std::string& text);

/// None if the annotation is absent or not valid.
std::vector<MaintenanceWindow> maintenance_of(const Metadata& node);

}  // namespace oncue
