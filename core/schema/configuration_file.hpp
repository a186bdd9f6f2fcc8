#pragma once

#include "core/model/configuration.hpp"

namespace oncue {

struct ConfigurationFile {
  Configuration configuration;
  std::vector<std::string> warnings;
};

/// Reads Kueue's Configuration. Throws BadInput, which lists every problem.
ConfigurationFile parse_configuration(const std::string& text);

}  // namespace oncue
