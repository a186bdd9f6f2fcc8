#pragma once

#include "core/model/edit.hpp"
#include "core/schema/json.hpp"

// A controller's typed edits, as a server takes them.
namespace oncue {

/// The whole document of an object that is to be created.
Json new_document(const Object& object);

/// The JSON merge patch that makes an edit of `before`. It has only what differs between the two typed views,
/// so what the model lacks stays as it is.
Json patch_for(const Object& before, const Edit& edit);

/// The server-side apply of a Workload's status. Like Kueue's, it leaves out the conditions that are others'
/// and `reclaimablePods`, so that either can go on from what the other wrote.
Json applied_status(const Workload& workload);

}  // namespace oncue
