#pragma once

#include "core/schema/findings.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// Validates a Configuration against the schema of its version, and turns it into v1beta2, without the zero
/// values that mean "unset". The document is valid only if `findings` gets no error and no unknown field.
void conform_configuration(Json& document, Findings& findings);

}  // namespace oncue
