#pragma once

#include "core/model/all_kinds.hpp"

namespace oncue {

/// The flavor syncer's cache. Every kind must be fully listed before `plan_sync` is called, because an object
/// that is missing here is taken not to exist.
struct SyncInputs {
  Objects<KaiwoQueueConfig> declarations;
  Objects<KaiwoConfig> settings;
  Objects<Topology> topologies;
  Objects<ResourceFlavor> flavors;
  Objects<ClusterQueue> cluster_queues;
  Objects<LocalQueue> local_queues;
  Objects<WorkloadPriorityClass> priority_classes;
  Objects<Namespace> namespaces;
  Objects<Node> nodes;

  static std::vector<std::string_view> kinds();
  /// Returns whether the change can alter the plan. A queue's status or a Node's heartbeat cannot.
  bool observe(const Change& change);

  /// Null if there is none, or it is being deleted.
  const KaiwoQueueConfig* declaration() const;
  DiscoverySettings discovery() const;
};

}  // namespace oncue
