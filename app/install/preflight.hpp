#pragma once

#include <spdlog/logger.h>

#include "core/job_kinds/job_kinds.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// What speaks against taking a cluster over, a line for each. Blocks. Throws BadInput if it cannot be read.
std::vector<std::string> find_blockers(ApiClient& client, const std::string& lease_namespace,
                                       const JobKinds& kinds);

/// The configuration without the built-in kinds of job that oncue may not read, which would hold up all others.
/// Blocks.
Configuration within_rights(Configuration configuration, ApiClient& client, spdlog::logger& log);

}  // namespace oncue
