#pragma once

#include "core/schema/json.hpp"

namespace oncue {

/// Applies an RFC 6902 patch, and throws a `Json::exception` if an operation fails. Successive operations
/// on one list do not each shift its items, so removing them all takes linear time.
void apply_json_patch(Json& document, const Json& operations);

}  // namespace oncue
