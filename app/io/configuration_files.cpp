#include "app/io/configuration_files.hpp"

#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "net/files.hpp"

namespace oncue {

std::string configuration_text(const std::string& file, const std::vector<std::string>& job_kinds) {
  auto text = file.empty() ? default_configuration : read_text(file);
  if (!text.ends_with('\n')) text += '\n';
  for (const auto& other : job_kinds) {
    const auto descriptions = read_text(other);
    try {
      text += as_further_documents(descriptions);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}: {}", other, error.what()));
    }
  }
  return text;
}

ConfigurationFile parse_configuration_file(const std::string& file, const std::vector<std::string>& job_kinds,
                                           const std::string& default_namespace) {
  const auto text = configuration_text(file, job_kinds);
  try {
    return parse_configuration(text, default_namespace);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", file.empty() ? joined(job_kinds, ", ") : file, error.what()));
  }
}

ConfigurationFile read_configuration(const std::string& file, const std::vector<std::string>& job_kinds,
                                     spdlog::logger& log, const std::string& default_namespace) {
  auto parsed = parse_configuration_file(file, job_kinds, default_namespace);
  for (const auto& warning : parsed.warnings) log.warn("{}: {}", file, warning);
  return parsed;
}

}  // namespace oncue
