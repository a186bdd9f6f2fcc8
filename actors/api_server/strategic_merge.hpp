#pragma once

#include "core/schema/schema.hpp"

namespace oncue {

/// Merges `patch` into `target`: objects by field, lists with keys by item, sets by value. It obeys the `$`
/// directives of a strategic merge patch. Throws BadInput.
void strategic_merge(Json& target, const Json& patch, const Type& type);

}  // namespace oncue
