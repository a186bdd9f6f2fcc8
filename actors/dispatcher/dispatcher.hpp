#pragma once

#include "actors/support/environment.hpp"
#include "core/multicluster/estimates.hpp"
#include "messages/hub.hpp"

namespace oncue {

/// `Changes` or `Written`, from the link that has the envelope's epoch as its number.
struct FromWorker {
  Envelope envelope;
};

struct LinkLost {
  Epoch link = 0;
  std::string problem;
  /// The HTTP status, if the worker has answered.
  int code = 0;
};

/// A worker's answer to the question when a workload would start there.
struct Estimated {
  Key workload;
  std::string cluster;
  StartEstimate estimate;
};

}  // namespace oncue

ONCUE_MESSAGE(FromWorker)
ONCUE_MESSAGE(LinkLost)
ONCUE_MESSAGE(Estimated)

namespace oncue {

using DispatcherHandle =
    Handle<Changes, Written, Wake, Kubeconfig, ConfirmTerm, FromWorker, LinkLost, Estimated>;

/// Starts the controller of MultiKueue's admission check, which sends jobs to worker clusters. It does nothing
/// if `connect` is empty.
DispatcherHandle start_dispatcher(const Environment& environment, const Store<DispatcherEdit>& store,
                                  const DispatchInbox& workloads, const HubServices& hub,
                                  const ConnectWorker& connect);

}  // namespace oncue
