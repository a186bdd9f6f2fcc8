#pragma once

#include "core/scheduling/tree.hpp"

namespace oncue {

/// Why pods cannot use a flavor of their queue, whatever is free in it, if so. The flavor must exist.
std::optional<std::string> unsuitability(const Queue& queue, const Fleet& fleet, const NodeNeeds& pods,
                                         const std::string& flavor);

}  // namespace oncue
