#pragma once

#include "core/schema/findings.hpp"
#include "core/schema/schema.hpp"

namespace oncue {

/// Fills in a document's defaults, drops its nulls and unknown fields, and checks it against `type`. `before`
/// is the stored document, or null: what is unchanged from it was checked then, and is not looked at again.
void conform(Json& document, const Type& type, const Json& before, Findings& findings);

/// What tells an item of a keyed list from the others: an object of its key fields, defaults included.
Json item_key(const Field& list, const Json& item);

}  // namespace oncue
