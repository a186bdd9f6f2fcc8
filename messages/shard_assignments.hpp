#pragma once

#include "core/sharding/assignments_record.hpp"
#include "messages/handle.hpp"

// Between the hub and the actor that keeps its roster in the store.
namespace oncue {

/// The store has every epoch up to this.
struct Recorded {
  Epoch epoch = 0;
};

/// Asks for `Recorded`: now, and after each write. It comes first.
struct Recall {
  Handle<Recorded> hub;
};

/// A roster takes the place of an earlier one that is not yet written.
using KeeperInbox = Handle<Recall, AssignmentsRecord>;

}  // namespace oncue

ONCUE_MESSAGE(Recorded)
ONCUE_MESSAGE(Recall)
ONCUE_MESSAGE(AssignmentsRecord)
