#pragma once

#include "core/model/object.hpp"

namespace oncue {

/// Why the API server would refuse to create an object, if it would.
std::optional<std::string> why_refused(const Object& object);

}  // namespace oncue
