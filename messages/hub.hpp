#pragma once

#include "core/model/configuration.hpp"
#include "core/sharding/shard_assignments.hpp"
#include "messages/accounting.hpp"
#include "messages/reports.hpp"
#include "messages/scheduling.hpp"
#include "messages/store.hpp"
#include "messages/workers.hpp"

// Between the hub and the processes that run controllers, the hub's own included.
//
// All that a controller sends or receives goes through the hub, marked with an epoch: a fencing token that is
// new for each start of a controller. The hub drops messages with an old epoch, so a controller that has been
// replaced cannot write after its successor has started.
namespace oncue {

/// Starts a controller, which gets the epoch of the `Envelope`.
struct Begin {
  Shard shard;
  Configuration configuration;
};

/// Stops the controller that has the epoch of the `Envelope`.
struct Dismiss {};

/// A controller has thrown, and ended.
struct Failure {
  std::string what;
  std::optional<Subject> culprit;
};

/// The addresses at which the replicas that could lead next listen for `oncue join`.
struct Directory {
  std::vector<std::string> addresses;
};

/// Every message that can pass between processes. Handles in them are not sent: the epoch identifies the
/// controller.
using AnyMessage =
    std::variant<RoleOffer, Begin, Dismiss, Failure, Directory, Subscribe, Changes, Written, Record,
                 Write<WorkloadControllerEdit>, Write<JobControllerEdit>, Write<SchedulerEdit>,
                 Write<ProvisioningEdit>, Write<PodReleaserEdit>, Write<SyncerEdit>, Introduce, Enqueue, Stall,
                 Charge, Release, Reassign, CaughtUp, Reserve, Unfit, Preempt, Restate, Place, Unplaced,
                 Displace, Reprieve, Ready, Stopped, End, Reclaim, PodsMissing, StartRefused, Verdict,
                 Write<AccountantEdit>, StoreUsage, UsageStored, CountBudgets, Write<DispatcherEdit>, Dispatch,
                 ReadKubeconfig, Kubeconfig, ConfirmTerm>;

struct Envelope {
  Epoch epoch = 0;
  AnyMessage payload;
  /// Whether it counts towards the limit on a link's unread bytes. A new controller's initial state does not,
  /// or a large cluster could break the link at every start.
  bool counts = false;
};

/// Takes an envelope on the caller's thread, and does not block.
using Outlet = std::function<void(Envelope)>;

/// A batch of serialised envelopes, sent from one end of a link to the other.
struct Frame {
  std::vector<char> envelopes;
  /// For flow control: how many bytes the sender has sent and read so far, of envelopes with `counts` set.
  std::uint64_t sent = 0;
  std::uint64_t read = 0;
};

// From a process's link to the hub, in this order.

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
