#pragma once

#include "core/schema/findings.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// Amounts that are legal, but whose unit is surely a slip, as in memory of "500m". Any kind of document will
/// do.
std::vector<Problem> suspect_amounts(const Json& document);

}  // namespace oncue
