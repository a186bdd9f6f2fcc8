#pragma once

#include "core/schema/findings.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// Moves a Secret's `stringData` into `data`, and checks both. `before` is null for a new one. No finding
/// repeats a value. Those of `conform` do, so call that only if this finds no error.
void settle_secret(Json& secret, const Json& before, Findings& findings);

}  // namespace oncue
