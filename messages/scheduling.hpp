#pragma once

#include "core/common/lookup.hpp"
#include "core/quota/decisions.hpp"
#include "messages/handle.hpp"

// Between the workload controller and the scheduler.
//
// Enqueue, Stall, Charge and Release each give a workload's whole standing as it is stored, and replace the one
// before. So a `Reserve` is confirmed by a Charge and refused by any of the others, and silence means neither.
// The scheduler's decisions are in core/quota/decisions.hpp.
namespace oncue {

/// The only message that queues a workload.
struct Enqueue {
  PendingWorkload pending;
};

struct Stall {
  BlockedWorkload blocked;
};

struct Charge {
  ReservingWorkload occupant;
};

/// It neither holds quota nor waits for any.
struct Release {
  Key workload;
};

/// Every stored workload has been told of. The scheduler decides nothing before this.
struct CaughtUp {};

/// From the hub. The scheduler decides nothing until the next CaughtUp, by which it has the workloads too.
struct Reassign {
  Reassignment reassignment;
};

using SchedulerInbox = Handle<Enqueue, Stall, Charge, Release, CaughtUp>;

/// Calls `send` with the message that gives a standing.
template <class Send>
void as_message(const Key& workload, const WorkloadState& state, Send send) {
  std::visit(Visitor{[&](std::monostate) { send(Release{workload}); },
                     [&](const PendingWorkload& pending) { send(Enqueue{pending}); },
                     [&](const BlockedWorkload& blocked) { send(Stall{blocked}); },
                     [&](const ReservingWorkload& reserving) { send(Charge{reserving}); }},
             state);
}

/// Asks for the standing of every workload, then CaughtUp, then each change.
struct Introduce {
  SchedulerInbox scheduler;
};

/// The workload controller, as the scheduler sees it.
using DecisionInbox = Handle<Introduce, Reserve, Unfit, Preempt, Restate, Place, Unplaced, Displace>;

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
