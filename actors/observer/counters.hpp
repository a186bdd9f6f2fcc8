#pragma once

#include "actors/observer/series.hpp"
#include "core/explain/cluster_view.hpp"

namespace oncue {

/// The series that count what happens to workloads. Each goes with its queue or cohort.
class Counters {
 public:
  /// The view is as it was before the change.
  void observe(const Change& change, const ClusterView& view, Time now);
  /// Drops those of queues and cohorts that are not in the view.
  void prune(const ClusterView& view);
  std::vector<const prometheus::Registry*> registries() const;

 private:
  struct Step;

  /// Those without a queue are under the empty subject.
  std::map<Subject, prometheus::Registry> by_subject_;
};

}  // namespace oncue
