#pragma once

#include "core/model/quantity.hpp"

namespace oncue {

/// What one unit of each resource costs for an hour.
using Prices = std::map<std::string, double>;

/// Reads a ResourceFlavor's `oncue/prices`, such as "example.com/gpu=2.50, memory=0.004/Gi". Empty if it is not
/// written so.
std::optional<Prices> parse_prices(std::string_view text);

}  // namespace oncue
