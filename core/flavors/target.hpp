#pragma once

#include "core/flavors/pools.hpp"

namespace oncue {

/// The objects that should exist, by name, without their owners.
struct Target {
  std::map<std::string, Topology> topologies;
  std::map<std::string, ResourceFlavor> flavors;
  std::map<std::string, ClusterQueue> cluster_queues;
  /// By ClusterQueue: the namespaces that get a LocalQueue of its name.
  std::map<std::string, std::vector<std::string>> namespaces;
  std::map<std::string, WorkloadPriorityClass> priority_classes;
};

/// What is declared and, with discovery, what the pools add to it or put in its place.
Target target_of(const Declaration& declaration, const DiscoverySettings& settings,
                 const std::vector<Pool>& pools);

}  // namespace oncue
