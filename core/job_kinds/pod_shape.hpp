#pragma once

#include "core/schema/json.hpp"

namespace oncue {

/// Kueue's role hash: eight hex digits computed from the fields of a Pod's spec that affect scheduling. It
/// names the pod sets of a Pod group.
std::string role_hash_of(const Json& pod_spec);

}  // namespace oncue
