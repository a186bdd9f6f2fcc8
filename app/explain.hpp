#pragma once

#include <vector>

#include "app/cluster_options.hpp"

namespace oncue {

struct ExplainOptions {
  ClusterOptions cluster;
  /// KIND/NAME, or KIND and NAME.
  std::vector<std::string> target;
  std::vector<std::string> files;
  std::string namespace_name;
  std::string configuration;
  std::string output;
  bool exit_code = false;
};

/// Says why a job waits, and when it will start. It changes nothing. Throws BadInput.
int show_explanation(const ExplainOptions& options);

}  // namespace oncue
