#pragma once

#include "actors/observer/series.hpp"
#include "core/explain/cluster_view.hpp"

namespace oncue {

/// Kueue's counter and histogram metrics of workloads. Each series is dropped with its queue or cohort.
class Counters {
 public:
  /// `view` must not include `change` yet.
  void observe(const Change& change, const ClusterView& view, Time now);
  /// Drops the series of queues and cohorts that are not in `view`.
  void prune(const ClusterView& view);
  std::vector<const prometheus::Registry*> registries() const;

 private:
  struct Step;

  /// By queue or cohort. Series that belong to neither are under the empty subject.
  std::map<Subject, prometheus::Registry> by_subject_;
};

}  // namespace oncue
