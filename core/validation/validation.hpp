#pragma once

#include "core/model/object.hpp"

namespace oncue {

/// Why the API server would refuse to create an object, if it would.
std::optional<std::string> why_refused(const Object& object);

/// Why the controllers could not safely work with a stored object, if so. Far less strict than `why_refused`.
std::optional<std::string> why_unusable(const Object& object);
/// Why the webhook would refuse to give `stored` the status of `object`, if it would.
std::optional<std::string> why_status_refused(const Object& object, const Object& stored);

}  // namespace oncue
