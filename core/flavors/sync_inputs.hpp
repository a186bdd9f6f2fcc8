#pragma once

#include "core/model/all_kinds.hpp"

namespace oncue {

/// All that a plan is made from. Every kind must have been read in full: what is not here does not exist.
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
  /// True if the change can alter the plan, as a queue's status or a node's heartbeat cannot.
  bool observe(const Change& change);

  /// Null if there is none, or it is being deleted.
  const KaiwoQueueConfig* declaration() const;
  DiscoverySettings discovery() const;
};

}  // namespace oncue
