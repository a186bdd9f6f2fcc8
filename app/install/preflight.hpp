#pragma once

#include <spdlog/logger.h>

#include "core/job_kinds/job_kinds.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// The reasons why oncue cannot take this cluster over from Kueue, one line each. Blocks. Throws BadInput if
/// the cluster cannot be read.
std::vector<std::string> find_blockers(ApiClient& client, const std::string& lease_namespace,
                                       const JobKinds& kinds);

/// Turns off the built-in integrations whose kinds oncue may not list. The job controller would otherwise wait
/// for those lists for ever, and handle no job at all. Blocks.
Configuration within_rights(Configuration configuration, ApiClient& client, spdlog::logger& log);

}  // namespace oncue
