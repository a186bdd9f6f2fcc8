#pragma once

#include "core/model/configuration.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// What a worker cluster needs so that a manager with this Configuration can dispatch to it: a ServiceAccount,
/// its token and its rights.
std::vector<Json> account_for_manager(const Configuration& configuration);

}  // namespace oncue
