#pragma once

#include <set>

#include "core/model/accounting.hpp"
#include "core/model/checks.hpp"
#include "core/model/cluster.hpp"
#include "core/model/object.hpp"
#include "core/model/pending_reason.hpp"
#include "core/model/queues.hpp"
#include "core/model/time_policy.hpp"
#include "core/quota/workload_state.hpp"

namespace oncue {

/// A cache of the queues, Cohorts and the objects that they refer to. It answers the questions that need no
/// knowledge of workloads.
struct Catalog {
  Objects<ClusterQueue> cluster_queues;
  Objects<LocalQueue> local_queues;
  Objects<Cohort> cohorts;
  Objects<ResourceFlavor> flavors;
  Objects<Topology> topologies;
  Objects<AdmissionCheck> checks;
  Objects<Namespace> namespaces;
  Objects<Budget> budgets;

  /// For each object, the objects whose specs name it. The named object need not exist, as with an implicit
  /// cohort.
  std::map<Subject, std::set<Subject>> referrers;

  /// Returns true if the change can alter a scheduling decision. A write of a queue's status cannot.
  bool observe(const Change& change);

  /// Why a ClusterQueue is inactive. Empty if it is active.
  std::optional<reason::ClusterQueueInactive> inactivity(const ClusterQueue& queue) const;
  /// Whether it has a MultiKueue check, so that its jobs run on the Nodes of other clusters.
  bool dispatches(const ClusterQueue& queue) const;
  /// The `Active` condition.
  ConditionState activity(const ClusterQueue& queue) const;
  ConditionState activity(const LocalQueue& queue) const;

  /// Why a LocalQueue's workloads cannot be scheduled: it is unnamed, missing, stopped or being deleted.
  std::optional<PendingReason> closed(const Key& local_queue) const;
  bool admits_namespace(const ClusterQueue& queue, const std::string& namespace_name) const;

  QueueRequirements requirements_while_pending(const Key& local_queue) const;
  QueueRequirements requirements_while_reserving(const Key& local_queue, const Admission& admission) const;

  QueueLineage lineage(const std::string& cluster_queue) const;
  /// Of the ClusterQueue that a LocalQueue leads to.
  QueueLineage lineage(const Key& local_queue) const;
  TimePolicy time_policy(const ClusterQueue& queue) const;
  /// The defaults if it does not exist.
  TimePolicy time_policy_in(const std::string& cluster_queue) const;
  /// Of the ClusterQueue that a LocalQueue leads to. The defaults if either does not exist.
  TimePolicy time_policy(const Key& local_queue) const;
  /// What `oncue/hold` asks for on a flavor or on its Topology, whichever is stricter.
  StopPolicy hold_on(const std::string& flavor) const;
  bool in_use(const Subject& subject) const { return referrers.contains(subject); }
};

/// The objects that an object's spec names.
std::vector<Subject> references(const Object& object);

/// In the order of declaration.
std::vector<std::string> flavor_names(const ClusterQueueSpec& spec);
std::set<std::string> flavor_names(const Admission& admission);

/// The `oncue/hold` annotation of a flavor or a Topology, as the equivalent stop policy.
StopPolicy hold_of(const Metadata& metadata);

}  // namespace oncue
