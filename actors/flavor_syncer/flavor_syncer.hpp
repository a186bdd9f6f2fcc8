#pragma once

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

using FlavorSyncerHandle = Handle<Changes, Written, Wake>;

/// Keeps flavors, topologies, queues and priority classes as a KaiwoQueueConfig declares them.
FlavorSyncerHandle start_flavor_syncer(const Environment& environment, const Store<SyncerEdit>& store);

}  // namespace oncue
