#pragma once

#include <string>
#include <vector>

namespace oncue {

struct SimulateOptions {
  std::vector<std::string> manifests;
  std::string configuration;
  std::vector<std::string> against;
  std::string against_configuration;
  std::string trace;
  std::string queue;
  std::string start_time = "0";
  std::string stop_time = "0";
  std::string output;
  std::string report;
};

/// Plays a trace against one policy or two, and prints what became of it. Throws BadInput.
int run_simulation(const SimulateOptions& options);

}  // namespace oncue
