#pragma once

#include "core/flavors/pools.hpp"

namespace oncue {

/// The objects that should exist, by name. They have no `ownerReferences` yet.
struct Target {
  std::map<std::string, Topology> topologies;
  std::map<std::string, ResourceFlavor> flavors;
  std::map<std::string, ClusterQueue> cluster_queues;
  /// By ClusterQueue: the namespaces that get a LocalQueue of its name.
  std::map<std::string, std::vector<std::string>> namespaces;
  std::map<std::string, WorkloadPriorityClass> priority_classes;
};

/// The declared objects and, if discovery is on, those derived from `pools`, which override declared flavors
/// and queues of the same name.
Target target_of(const Declaration& declaration, const DiscoverySettings& settings,
                 const std::vector<Pool>& pools);

}  // namespace oncue
