#pragma once

#include "actors/cluster_store/reflector.hpp"
#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

/// Begins a time in which the store may write. Every kind is listed anew before a subscriber is told of it, so
/// that all that an earlier leader wrote is known.
struct Lead {
  /// Asked on any thread, just before each write. Once false it must stay so.
  std::function<bool()> still_leading;
};

/// Asks to be called once the writes that the store has so far are over.
struct Flush {
  std::function<void()> done;
};

/// From the store's client to the store.
struct Answered {
  Subject subject;
  HttpResponse response;
};

}  // namespace oncue

ONCUE_MESSAGE(Lead)
ONCUE_MESSAGE(Flush)
ONCUE_MESSAGE(Answered)
ONCUE_MESSAGE(Listed)
ONCUE_MESSAGE(Watched)

namespace oncue {

using ClusterStoreHandle = StoreHandle::extend_with<Handle<Lead, Flush, Answered, Listed, Watched>>;

/// The store, with its objects in a real cluster. It writes nothing before `Lead`. `client` must outlive
/// the actor, and not its system.
ClusterStoreHandle start_cluster_store(const Environment& environment, ApiClient* client);

}  // namespace oncue
