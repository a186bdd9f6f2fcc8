#pragma once

#include "core/schema/findings.hpp"
#include "core/schema/schema.hpp"

namespace oncue {

/// Fills in a document's defaults, drops its nulls, and validates it against `type`. Drops unknown fields too,
/// except in Kubernetes' built-in types. `before` is the stored document, or null. Fields that equal those in
/// `before` were validated when it was stored, and are skipped.
void conform(Json& document, const Type& type, const Json& before, Findings& findings);

/// The identity of an item in a keyed list: an object of its key fields, defaults included.
Json item_key(const Field& list, const Json& item);

}  // namespace oncue
