#pragma once

#include "core/model/cluster_settings.hpp"
#include "core/model/configuration.hpp"
#include "core/schema/findings.hpp"

// The defaults and the rules of a Configuration that its schema cannot express.
namespace oncue {

void settle(Configuration& configuration, Findings& findings);
/// `home` is the Configuration's namespace.
void settle(ClusterSettings& settings, const std::string& home, Findings& findings);

}  // namespace oncue
