#pragma once

#include "app/cluster_options.hpp"

namespace oncue {

struct NodesOptions {
  ClusterOptions cluster;
  std::string namespace_name;
  std::string output;
};

/// Prints who holds each role. Throws BadInput.
int show_nodes(const NodesOptions& options);

}  // namespace oncue
