#pragma once

#include "core/model/configuration.hpp"
#include "core/sharding/shard_assignments.hpp"
#include "messages/reports.hpp"
#include "messages/scheduling.hpp"
#include "messages/store.hpp"

// Between the hub and the nodes that run its controllers. The hub's own process is one of them.
//
// All that a controller sends or is sent goes through the hub, marked with the epoch of its tenure. The hub
// drops what has any other than the current epoch, so the end of a tenure is one point in one order.
namespace oncue {

/// Starts a controller, for the epoch of the parcel.
struct Begin {
  Shard shard;
  Configuration configuration;
};

struct Dismiss {};

/// A controller has thrown, and ended.
struct Failure {
  std::string what;
  std::optional<Subject> culprit;
};

/// Where the replicas that could lead next listen for nodes.
struct Directory {
  std::vector<std::string> addresses;
};

/// Every message that can pass between nodes. The handles in them do not travel: the epoch says who is meant.
using AnyMessage =
    std::variant<RoleOffer, Begin, Dismiss, Failure, Directory, Subscribe, Changes, Written, Record,
                 Write<WorkloadControllerEdit>, Write<JobControllerEdit>, Write<SchedulerEdit>,
                 Write<ProvisioningEdit>, Write<PodReleaserEdit>, Write<SyncerEdit>, Introduce, Enqueue, Stall,
                 Charge, Release, Reassign, CaughtUp, Reserve, Unfit, Preempt, Restate, Place, Unplaced,
                 Displace, Ready, Stopped, End, Reclaim, PodsMissing, StartRefused, Verdict>;

struct Envelope {
  Epoch epoch = 0;
  AnyMessage payload;
  /// Whether it counts towards the limit on what a node has yet to read. What a new tenure starts from does
  /// not.
  bool counts = false;
};

/// Takes a parcel, on the caller's thread, and does not block.
using Outlet = std::function<void(Envelope)>;

/// What the two ends of a link send each other.
struct Frame {
  std::vector<char> envelopes;
  /// The counted bytes that the sender has sent so far, and those that it has read.
  std::uint64_t sent = 0;
  std::uint64_t read = 0;
};

// From a node's link to the hub, in this order.

struct Connect {
  LinkNumber process = 0;
  Outlet outlet;
};

struct FromProcess {
  LinkNumber process = 0;
  Envelope envelope;
};

struct Disconnect {
  LinkNumber process = 0;
  std::string why;
};

using HubInbox = Handle<Connect, FromProcess, Disconnect, Directory>;

template <class Inspector>
typename Inspector::result_type inspect(Inspector& inspector, Frame& frame) {
  return inspector(caf::meta::type_name("Frame"), frame.envelopes, frame.sent, frame.read);
}

}  // namespace oncue

ONCUE_MESSAGE(Envelope)
ONCUE_MESSAGE(Connect)
ONCUE_MESSAGE(FromProcess)
ONCUE_MESSAGE(Disconnect)
ONCUE_MESSAGE(Directory)
