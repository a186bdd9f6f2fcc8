#pragma once

#include <vector>

#include "app/cluster_options.hpp"

namespace oncue {

struct SyncOptions {
  ClusterOptions cluster;
  std::vector<std::string> files;
  std::string output;
};

/// Prints what the flavor syncer would do if the files were applied, and changes nothing. Returns 1 if the
/// declaration could not be brought about. Throws BadInput.
int show_sync_plan(const SyncOptions& options);

}  // namespace oncue
