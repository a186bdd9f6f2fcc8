#pragma once

#include "app/cluster_options.hpp"

namespace oncue {

struct StatusOptions {
  ClusterOptions cluster;
  std::string output;
};

/// Prints the cohort trees. Throws BadInput.
int show_status(const StatusOptions& options);

}  // namespace oncue
