#pragma once

#include <spdlog/logger.h>

#include "core/shadow/comparison.hpp"
#include "net/kubernetes/api_client.hpp"

// What oncue checks before it takes a cluster over. Each function blocks, and throws BadInput if the cluster
// cannot be read.
namespace oncue {

/// The objects that need a feature of Kueue's that oncue lacks.
std::vector<Unsupported> find_unsupported(ApiClient& client, const Configuration& configuration);

/// The MultiKueueClusters whose kubeconfigs oncue cannot read.
std::vector<Unsupported> find_unreachable_workers(ApiClient& client, const Configuration& configuration);

/// The running jobs that oncue would stop if it took over now.
std::vector<Disruption> find_disruptions(ApiClient& client, const Configuration& configuration,
                                         spdlog::logger& log);

/// Turns off the built-in integrations whose kinds oncue may not list. The job controller would otherwise wait
/// for those lists for ever, and handle no job at all.
Configuration within_rights(Configuration configuration, ApiClient& client, spdlog::logger& log);

}  // namespace oncue
