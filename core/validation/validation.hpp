#pragma once

#include "core/model/object.hpp"

namespace oncue {

/// Why the API server would refuse to create an object, if it would.
std::optional<std::string> why_refused(const Object& object);

/// Why the rules could not safely work with a stored object, if so. Far less is asked than of a new one.
std::optional<std::string> why_unusable(const Object& object);
/// Why the webhook would refuse to give a stored object the status of `object`, if it would.
std::optional<std::string> why_status_refused(const Object& object, const Object& stored);

}  // namespace oncue
