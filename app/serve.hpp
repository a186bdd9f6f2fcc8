#pragma once

#include <string>
#include <vector>

#include "app/hub_options.hpp"

namespace oncue {

struct ServeOptions {
  std::string data;
  std::string listen;
  std::string configuration;
  std::vector<std::string> job_kinds;
  std::vector<std::string> manifests;
  HubOptions hub;
  bool play = false;
  std::string log_format = "text";
};

/// Runs until SIGTERM or SIGINT, and returns the exit code. Throws if it cannot start.
int serve(const ServeOptions& options);

}  // namespace oncue
