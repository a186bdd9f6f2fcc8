#pragma once

#include "actors/api_client/api_client.hpp"

namespace oncue {

/// What speaks against taking a cluster over, a line for each. Blocks. Throws BadInput if it cannot be read.
std::vector<std::string> find_hindrances(ApiClient& client, const std::string& lease_namespace);

}  // namespace oncue
