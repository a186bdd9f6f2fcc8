#pragma once

#include "core/sharding/assignments_record.hpp"
#include "messages/handle.hpp"

// Between the hub and `RosterKeeper`, which stores the shard assignments in a Lease.
namespace oncue {

/// The Lease records every epoch up to this one.
struct Recorded {
  Epoch epoch = 0;
};

/// Asks for `Recorded`, now and after each write. It must be the keeper's first message.
struct Recall {
  Handle<Recorded> hub;
};

/// An `AssignmentsRecord` replaces an earlier one that has not been written yet.
using KeeperInbox = Handle<Recall, AssignmentsRecord>;

}  // namespace oncue

ONCUE_MESSAGE(Recorded)
ONCUE_MESSAGE(Recall)
ONCUE_MESSAGE(AssignmentsRecord)
