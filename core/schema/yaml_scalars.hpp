#pragma once

#include "core/schema/json.hpp"

namespace oncue {

/// kubectl sends 2.0 as 2.
Json plain_number(double real);

/// What a scalar means to kubectl, which follows YAML 1.1 except for numbers in base 60. `tag` is "?" for a
/// plain scalar, and "!" for a quoted one. Throws BadInput.
Json yaml_scalar(const std::string& text, const std::string& tag);

}  // namespace oncue
