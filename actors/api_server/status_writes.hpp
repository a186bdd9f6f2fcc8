#pragma once

#include "actors/api_server/database.hpp"

namespace oncue {

/// The fast path for a controller's write of a Workload's status, which is the commonest write. It splices the
/// new status into the stored text, and neither parses nor validates the other fields again. Null for anything
/// unusual, such as a status that is invalid or has field managers: `Registry::update` handles that.
Ref<Stored> with_status(const Stored& stored, const Object& wanted, Version version);

}  // namespace oncue
