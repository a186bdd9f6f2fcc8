#pragma once

#include "core/model/checks.hpp"
#include "core/model/cluster.hpp"
#include "core/model/object.hpp"
#include "core/model/queues.hpp"
#include "core/quota/standing.hpp"

namespace oncue {

/// The objects that describe the cluster's queues, and what follows from them alone.
struct Catalog {
  Objects<ClusterQueue> cluster_queues;
  Objects<LocalQueue> local_queues;
  Objects<Cohort> cohorts;
  Objects<ResourceFlavor> flavors;
  Objects<Topology> topologies;
  Objects<AdmissionCheck> checks;
  Objects<Namespace> namespaces;

  /// True if the change can alter a decision, as a write of a queue's own status cannot.
  bool observe(const Change& change);

  /// The `Active` condition.
  Finding activity(const ClusterQueue& queue) const;
  Finding activity(const LocalQueue& queue) const;

  /// Why a LocalQueue takes no part in scheduling, if so.
  std::optional<Cause> closed(const Key& local_queue) const;
  bool admits_namespace(const ClusterQueue& queue, const std::string& namespace_name) const;

  Terms terms_while_waiting(const Key& local_queue) const;
  Terms terms_while_holding(const Key& local_queue, const Admission& admission) const;

  /// Whether another object still names this one.
  bool in_use(const ResourceFlavor& flavor) const;
  bool in_use(const Topology& topology) const;
  bool in_use(const AdmissionCheck& check) const;
};

/// In the order of declaration.
std::vector<std::string> flavor_names(const ClusterQueueSpec& spec);

}  // namespace oncue
