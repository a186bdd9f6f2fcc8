#pragma once

#include "core/model/metadata.hpp"
#include "core/schema/findings.hpp"

// The annotations by which operators set times, guard rails and prices. `before` is null for a new object. Only
// what has changed is checked, so that an old mistake blocks no unrelated edit.
namespace oncue {

/// Refuses one that is misspelt, has a bad value, is given as a label, or does not belong on this kind. Accepts
/// any object that has none.
void check_own_annotations(std::string_view kind, const Metadata& metadata, const Metadata* before,
                           Findings& findings);

}  // namespace oncue
