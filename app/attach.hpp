#pragma once

#include "app/cluster_options.hpp"
#include "app/hub_options.hpp"

namespace oncue {

struct AttachOptions {
  ClusterOptions cluster;
  std::string configuration;
  std::vector<std::string> job_kinds;
  std::string webhook_listen;
  HubOptions hub;
  std::string join_file;
  std::string log_format = "text";
  bool install = false;
  bool ignore_unsupported = false;
};

/// Runs the control plane on a real cluster until a signal stops it. Throws if it cannot start.
int attach(const AttachOptions& options);

}  // namespace oncue
