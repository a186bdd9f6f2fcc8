#pragma once

#include "app/daemon/hub_options.hpp"
#include "app/daemon/startup.hpp"
#include "app/install/takeover.hpp"
#include "app/io/cluster_options.hpp"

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
  TakeoverOptions takeover;
  bool shadow = false;
  std::string lasting_after = "30s";
};

/// Runs `attach --shadow` until a signal stops it. Throws if it cannot start.
void run_shadow(const AttachOptions& options, const StopSignals& signals);

}  // namespace oncue
