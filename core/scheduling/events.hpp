#pragma once

#include "core/scheduling/queues/cohort_tree.hpp"

namespace oncue {

// What the parts of the scheduler tell each other. The pointers are valid until the cohort trees are next
// rebuilt.

// From the WorkloadCache.

/// A workload no longer uses some quota, or a preemptor that quota was held for has gone.
struct QuotaReleased {
  /// Null if its ClusterQueue does not exist.
  CohortTree* tree = nullptr;
  bool on_nodes = false;
};

/// The queue's head may now be another, or have another reason to wait.
struct QueueChanged {
  ClusterQueueState* queue = nullptr;
};

/// A workload has entered or left these queues, or has changed its state in them.
struct CountsChanged {
  ClusterQueueState* queue = nullptr;
  Key local_queue;
};

/// The last reservation in a ResourceFlavor has ended.
struct FlavorUnused {
  std::string name;
};

/// The workload controller may not know the workload's admission checks and stop policy.
struct RequirementsUncertain {
  Key key;
};

/// A workload whose Pods need a `topologyAssignment` holds quota, anew or with changes.
struct PlacedWorkloadAdded {
  Key key;
};

struct PlacedWorkloadRemoved {
  Key key;
};

using CacheEvent = std::variant<QuotaReleased, QueueChanged, CountsChanged, FlavorUnused, RequirementsUncertain,
                                PlacedWorkloadAdded, PlacedWorkloadRemoved>;

// From the other parts, for the Requeuer.

/// The queue's spec has changed, or something in its cohort tree, or a flavor or check that the tree names.
struct QueueEdited {
  ClusterQueueState* queue = nullptr;
  LineRules rules;
};

struct NamespaceRelabelled {
  std::string name;
};

struct NodeRoomFreed {};

/// A promise no longer keeps the nodes that it did, or keeps them for another time.
struct PromisedNodesMoved {};

/// A preemptor was admitted or has given up, so the quota that it does not need is no longer held.
struct PreemptorLeft {
  CohortTree* tree = nullptr;
};

/// What the tree's promises keep from other workloads is not what it was.
struct PromisesChanged {
  CohortTree* tree = nullptr;
};

/// A workload was admitted in a cohort that has a parent.
struct CohortShareRose {
  CohortTree* tree = nullptr;
};

/// `waitForPodsReady.blockAdmission` has kept a workload out.
struct AdmissionBlocked {};

/// No workload that holds quota has Pods that are not ready.
struct AllPodsReady {};

/// A filter has said that its answer for a workload of this queue changes at `time`.
struct RetryAt {
  ClusterQueueState* queue = nullptr;
  Time time;
};

}  // namespace oncue
