#pragma once

#include "core/model/edit.hpp"
#include "core/schema/json.hpp"
#include "core/schema/schema.hpp"

// Turns a controller's typed edits into request bodies for the API server.
namespace oncue {

/// The whole document of an object that is to be created.
Json new_document(const Object& object);
/// For a kind that may not be built in.
Json new_document(const Kind& kind, const Object& object);

/// The JSON merge patch that applies `edit` to `before`. It has only the fields in which the two typed objects
/// differ, so fields that oncue's model lacks are left as they are.
Json patch_for(const Object& before, const Edit& edit);

/// The body of a server-side apply of a Workload's status. Like Kueue's, it omits `reclaimablePods` and other
/// controllers' conditions, so that oncue and Kueue can each take over from the other.
Json applied_status(const Workload& workload);

}  // namespace oncue
