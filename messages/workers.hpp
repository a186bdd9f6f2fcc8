#pragma once

#include "core/schema/schema.hpp"
#include "messages/http.hpp"
#include "messages/store.hpp"

// What the dispatcher needs in order to reach worker clusters.
namespace oncue {

/// To the hub, whose process has the right to read it. The reply can be lost.
struct ReadKubeconfig {
  KubeconfigSource source;
};

struct Kubeconfig {
  KubeconfigSource source;
  /// A secret, which must reach no log or message.
  std::string text;
  /// Why there is no text.
  std::string problem;
};

/// The hub sends this back, unless it has replaced the sender or no longer leads. Writes to a worker do not
/// pass through the hub, so each waits for this. Otherwise a dispatcher that is cut off from the manager would
/// take its successor's copies for leftovers, and delete them.
struct ConfirmTerm {
  std::uint64_t serial = 0;
};

/// The hub, as the dispatcher sees it.
using HubServices = Handle<ReadKubeconfig, ConfirmTerm>;

/// A connection to one worker. It closes when its last copy is destroyed.
struct WorkerLink {
  /// It has only the objects with the manager's origin: Workloads, and jobs of every kind as `OtherObject`s.
  Handle<Subscribe, Write<WorkerEdit>> store;
  Caller call;
  std::shared_ptr<void> owner;
};

/// Takes the reason, and the HTTP status if there was an answer, on any thread. The link is of no more use.
using LinkLoss = std::function<void(std::string, int)>;
/// Throws BadInput if the kubeconfig is refused.
using ConnectWorker =
    std::function<WorkerLink(const std::string& kubeconfig, const std::vector<Kind>& kinds, LinkLoss)>;

}  // namespace oncue

ONCUE_MESSAGE(ReadKubeconfig)
ONCUE_MESSAGE(Kubeconfig)
ONCUE_MESSAGE(ConfirmTerm)
