#pragma once

#include "actors/api_server/database.hpp"

namespace oncue {

/// The next state of a stored Workload whose controller writes its status. That is most of all writes, so this
/// leaves the text of the rest as it is, and neither parses nor checks it again. Null for anything unusual,
/// such as a status that is refused or that has field managers, which the registry then deals with.
Ref<Stored> with_status(const Stored& stored, const Object& wanted, Version version);

}  // namespace oncue
