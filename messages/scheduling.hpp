#pragma once

#include "core/common/lookup.hpp"
#include "core/quota/decisions.hpp"
#include "messages/handle.hpp"

// Between the workload controller and the scheduler.
//
// Enqueue, Stall, Charge and Release each give a workload's whole stored state, and replace the previous
// message about it. So a `Reserve` is confirmed by a Charge and refused by any of the other three; silence
// means neither. The scheduler's decisions are in core/quota/decisions.hpp.
namespace oncue {

/// The only message that queues a workload.
struct Enqueue {
  PendingWorkload pending;
};

/// The workload counts as pending, but cannot ask for quota.
struct Stall {
  BlockedWorkload blocked;
};

/// The workload holds quota.
struct Charge {
  ReservingWorkload occupant;
};

/// The workload neither holds quota nor waits for any.
struct Release {
  Key workload;
};

/// The state of every stored workload has been sent. The scheduler decides nothing before this, or it could
/// hand out quota that is already reserved.
struct CaughtUp {};

/// From the hub: queues have moved between schedulers. The scheduler decides nothing until the next CaughtUp,
/// by which time it has their workloads too.
struct Reassign {
  Reassignment reassignment;
};

using SchedulerInbox = Handle<Enqueue, Stall, Charge, Release, CaughtUp>;

/// Calls `send` with the message that conveys `state`.
template <class Send>
void as_message(const Key& workload, const WorkloadState& state, Send send) {
  std::visit(Visitor{[&](std::monostate) { send(Release{workload}); },
                     [&](const PendingWorkload& pending) { send(Enqueue{pending}); },
                     [&](const BlockedWorkload& blocked) { send(Stall{blocked}); },
                     [&](const ReservingWorkload& reserving) { send(Charge{reserving}); }},
             state);
}

/// Asks the workload controller for the state of every workload, then CaughtUp, then each change.
struct Introduce {
  SchedulerInbox scheduler;
};

/// The workload controller, as the scheduler sees it.
using DecisionInbox = Handle<Introduce, Reserve, Unfit, Preempt, Restate, Place, Unplaced, Displace, Reprieve>;

}  // namespace oncue

ONCUE_MESSAGE(Enqueue)
ONCUE_MESSAGE(Stall)
ONCUE_MESSAGE(Charge)
ONCUE_MESSAGE(Release)
ONCUE_MESSAGE(CaughtUp)
ONCUE_MESSAGE(Reassign)
ONCUE_MESSAGE(Introduce)
ONCUE_MESSAGE(Reserve)
ONCUE_MESSAGE(Unfit)
ONCUE_MESSAGE(Preempt)
ONCUE_MESSAGE(Restate)
ONCUE_MESSAGE(Place)
ONCUE_MESSAGE(Unplaced)
ONCUE_MESSAGE(Displace)
ONCUE_MESSAGE(Reprieve)
