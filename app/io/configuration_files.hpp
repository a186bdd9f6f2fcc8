#pragma once

#include <spdlog/logger.h>

#include "core/validation/configuration_file.hpp"

namespace oncue {

/// The defaults, if `file` is empty. Throws BadInput, which names the file.
ConfigurationFile parse_configuration_file(const std::string& file,
                                           const std::vector<std::string>& job_kinds = {});
/// The text of the same, with the descriptions after the Configuration.
std::string configuration_text(const std::string& file, const std::vector<std::string>& job_kinds);
/// Parses it, and logs the warnings.
ConfigurationFile read_configuration(const std::string& file, const std::vector<std::string>& job_kinds,
                                     spdlog::logger& log);

}  // namespace oncue
