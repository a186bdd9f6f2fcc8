#pragma once

#include "core/explain/cluster_view.hpp"

namespace oncue {

/// Something in a manifest that is valid, but almost surely a mistake.
struct Warning {
  Subject subject;
  std::string field;
  std::string message;
  /// The missing object that `subject` refers to, if that is the problem.
  std::optional<Subject> missing;
};

/// Checks objects that are meant to be applied together. Workloads are checked only if `view` has a LocalQueue,
/// because a job on its own is meant for queues that exist already.
std::vector<Warning> warnings_about(const ClusterView& view, Time now);

}  // namespace oncue
