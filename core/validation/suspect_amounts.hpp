#pragma once

#include "core/schema/findings.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// Finds quantities that are valid, but almost surely have the wrong unit, such as memory of "500m". Accepts a
/// document of any kind.
std::vector<Problem> suspect_amounts(const Json& document);

}  // namespace oncue
