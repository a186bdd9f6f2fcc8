#pragma once

#include <string>

namespace oncue {

/// Which cluster to talk to. Each may be empty.
struct ClusterOptions {
  std::string kubeconfig;
  std::string context;
};

}  // namespace oncue
