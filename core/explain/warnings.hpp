#pragma once

#include "core/explain/cluster_view.hpp"

namespace oncue {

/// Something that is legal, but surely not meant.
struct Warning {
  Subject subject;
  std::string field;
  std::string message;
  /// The object that it names in vain, if that is the doubt.
  std::optional<Subject> missing;
};

/// About a set of objects that is meant to be applied together. Work is judged only if the set has a
/// LocalQueue, since a job alone is meant for queues that exist already.
std::vector<Warning> warnings_about(const ClusterView& view, Time now);

}  // namespace oncue
