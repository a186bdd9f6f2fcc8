#pragma once

#include "actors/observer/observer.hpp"

namespace oncue {

/// With the dashboard's files, and explanations that have forecasts.
ObserverSettings observer_settings(std::function<std::string()> replica_role);

std::shared_ptr<prometheus::Registry> new_meters();

/// Sends the observer's calls to `observer`, and the rest to `others`.
std::function<void(Call)> routing(std::function<void(Call)> observer, std::function<void(Call)> others);

}  // namespace oncue
