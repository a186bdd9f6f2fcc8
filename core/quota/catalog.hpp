#pragma once

#include <set>

#include "core/model/checks.hpp"
#include "core/model/cluster.hpp"
#include "core/model/object.hpp"
#include "core/model/pending_reason.hpp"
#include "core/model/queues.hpp"
#include "core/quota/workload_state.hpp"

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

  /// For each object, or cohort that is only named: the objects whose specs name it.
  std::map<Subject, std::set<Subject>> referrers;

  /// True if the change can alter a decision, as a write of a queue's own status cannot.
  bool observe(const Change& change);

  /// Why a ClusterQueue admits nothing, if so.
  std::optional<reason::ClusterQueueInactive> inactivity(const ClusterQueue& queue) const;
  /// The `Active` condition.
  ConditionState activity(const ClusterQueue& queue) const;
  ConditionState activity(const LocalQueue& queue) const;

  /// Why a LocalQueue takes no part in scheduling, if so.
  std::optional<PendingReason> closed(const Key& local_queue) const;
  bool admits_namespace(const ClusterQueue& queue, const std::string& namespace_name) const;

  QueueRequirements requirements_while_pending(const Key& local_queue) const;
  QueueRequirements requirements_while_reserving(const Key& local_queue, const Admission& admission) const;

  /// The hold on a flavor, or on its topology.
  StopPolicy hold_on(const std::string& flavor) const;
  bool in_use(const Subject& subject) const { return referrers.contains(subject); }
};

/// The objects that an object's spec names.
std::vector<Subject> references(const Object& object);

/// In the order of declaration.
std::vector<std::string> flavor_names(const ClusterQueueSpec& spec);
std::set<std::string> flavor_names(const Admission& admission);

/// What the hold annotation of a flavor or a topology asks for.
StopPolicy hold_of(const Metadata& metadata);

}  // namespace oncue
