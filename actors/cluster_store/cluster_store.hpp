#pragma once

#include "actors/cluster_store/event_sender.hpp"
#include "actors/cluster_store/reflector.hpp"
#include "actors/support/store_shutdown.hpp"
#include "messages/workers.hpp"

namespace oncue {

/// Tells the store that this replica leads, and so may write. The store lists every kind again before it
/// answers new subscriptions, so that controllers start from all that the previous leader wrote.
struct Lead {
  /// Called on any thread, just before each write. Once false it must stay false.
  std::function<bool()> still_leading;
};

/// The API server's response to a request about `subject`, which the `ApiClient` posts back to the store.
struct Answered {
  Subject subject;
  HttpResponse response;
};

}  // namespace oncue

ONCUE_MESSAGE(Lead)
ONCUE_MESSAGE(Answered)
ONCUE_MESSAGE(Listed)
ONCUE_MESSAGE(Watched)

namespace oncue {

using ClusterStoreHandle = StoreHandle::extend_with<
    Handle<Write<WorkerEdit>, Lead, StopWrites, WriteEvents, Answered, EventAnswered, Listed, Watched>>;

/// Starts the store of `oncue attach`: an informer cache and a writer for a real cluster. It writes nothing
/// before `Lead`. `client` must outlive the actor, but be destroyed before the actor system, because it holds
/// handles.
ClusterStoreHandle start_cluster_store(const Environment& environment, ApiClient* client);

/// Starts a store of the copies that this manager has on a worker. It owns `client`.
ClusterStoreHandle start_worker_store(const Environment& environment,
                                      const std::shared_ptr<ApiTransport>& client,
                                      const std::vector<Kind>& kinds, const LinkLoss& on_loss);

}  // namespace oncue
