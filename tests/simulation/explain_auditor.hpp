#pragma once

#include "core/explain/cluster_view.hpp"

namespace oncue::test {

/// Explains workloads in whatever state the simulation has brought them to, for a viewer who may see no other
/// job. Throws Violation.
class ExplainAuditor {
 public:
  explicit ExplainAuditor(const Configuration& configuration) : view_{configuration} {}

  /// Takes every revision, in order.
  void check(const Change& change, Time now);
  void check_at_rest(Time now) const;

 private:
  void check_explanation(const Key& key, Time now) const;

  ClusterView view_;
  std::size_t workload_revisions_ = 0;
};

}  // namespace oncue::test
