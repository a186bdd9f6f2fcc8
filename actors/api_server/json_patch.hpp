#pragma once

#include "core/schema/json.hpp"

namespace oncue {

/// Applies an RFC 6902 patch, as `Json::patch_inplace` does, and throws what that would. Successive operations
/// on one list do not each shift its items, so removing them all takes linear time.
void apply_json_patch(Json& document, const Json& operations);

}  // namespace oncue
