#pragma once

#include <functional>

#include "core/model/queues.hpp"

namespace oncue {

/// Null for an implicit cohort.
using CohortNamed = std::function<Ref<Cohort>(const std::string& name)>;

/// A ClusterQueue's place in its cohort tree, which decides the annotations and budgets that apply to it.
struct QueueLineage {
  QueueLineage() = default;
  QueueLineage(Ref<ClusterQueue> cluster_queue, const CohortNamed& cohort_named);

  /// The queue's own value, or else that of the nearest Cohort above it that has one. Null if none has.
  const std::string* annotation(const std::string& key) const;

  /// Null if it does not exist.
  Ref<ClusterQueue> queue;
  /// The cohorts above it, nearest first. The last may have no object.
  std::vector<std::string> cohort_names;
  std::vector<Ref<Cohort>> cohorts;
};

}  // namespace oncue
