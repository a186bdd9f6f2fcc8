#pragma once

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

using FlavorSyncerHandle = Handle<Changes, Written, Wake>;

/// Starts the controller that creates, updates and deletes ResourceFlavors, Topologies, queues and
/// WorkloadPriorityClasses to match a KaiwoQueueConfig.
FlavorSyncerHandle start_flavor_syncer(const Environment& environment, const Store<SyncerEdit>& store);

}  // namespace oncue
