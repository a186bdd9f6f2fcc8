#pragma once

#include "app/cluster_options.hpp"

namespace oncue {

struct SnapshotOptions {
  ClusterOptions cluster;
  std::string output;
};

/// Prints a cluster's queues, nodes and unfinished workloads, as input for a simulation. Throws BadInput.
int print_snapshot(const SnapshotOptions& options);

}  // namespace oncue
