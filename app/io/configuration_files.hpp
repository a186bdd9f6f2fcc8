#pragma once

#include <spdlog/logger.h>

#include "core/validation/configuration_file.hpp"

namespace oncue {

/// The defaults, if `file` is empty. Throws BadInput, which names the file.
ConfigurationFile parse_configuration_file(const std::string& file,
                                           const std::vector<std::string>& job_kinds = {},
                                           const std::string& default_namespace = "kueue-system");
/// The Configuration, out of its ConfigMap if it is in one, and then the JobKinds. Throws BadInput.
std::string configuration_text(const std::string& file, const std::vector<std::string>& job_kinds);
/// Calls `parse_configuration_file`, and logs the warnings.
ConfigurationFile read_configuration(const std::string& file, const std::vector<std::string>& job_kinds,
                                     spdlog::logger& log,
                                     const std::string& default_namespace = "kueue-system");

}  // namespace oncue
