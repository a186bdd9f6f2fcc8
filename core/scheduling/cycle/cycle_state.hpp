#pragma once

#include <functional>

#include "core/scheduling/queues/cohort_tree.hpp"

namespace oncue {

/// A LocalQueue's past use, for admission fair sharing. The least goes first.
using UsageOf = std::function<double(const Key& local_queue)>;

/// An applicant, and all that a decision about it may read. The rules try things out on the tree's `planned`
/// ledger, and leave it as they found it.
struct CycleState {
  const PendingWorkload& pending;
  ClusterQueueState& queue;
  NodeCache& node_cache;
  const Configuration& configuration;
  const UsageOf& usage_of;

  CohortTree& tree() const { return *queue.tree; }
};

inline bool orders_by_usage(const ClusterQueueSpec& spec, const Configuration& configuration) {
  return configuration.admission_fair_sharing &&
         spec.admission_scope.admission_mode == AdmissionMode::UsageBasedAdmissionFairSharing;
}

}  // namespace oncue
