#pragma once

#include <vector>

#include "core/job_kinds/job_kinds.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// The kinds whose objects can depend on a part of Kueue that oncue lacks.
std::vector<std::string_view> kinds_with_unsupported_uses(const Configuration& configuration);

/// Which Kueue feature that oncue lacks a stored object needs. Empty if none.
std::string unsupported_use(std::string_view kind, const Json& document, const JobKinds& kinds);

}  // namespace oncue
