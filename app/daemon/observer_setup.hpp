#pragma once

#include "actors/observer/observer.hpp"

namespace oncue {

/// Settings with the dashboard's files, and with explanations that include a forecast of the start time.
ObserverSettings observer_settings(std::function<std::string()> replica_role);

std::shared_ptr<prometheus::Registry> new_meters();

/// Sends the observer's calls to `observer`, and the rest to `others`.
std::function<void(Call)> routing(std::function<void(Call)> observer, std::function<void(Call)> others);

}  // namespace oncue
