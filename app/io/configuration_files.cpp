#include "app/io/configuration_files.hpp"

#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/validation/configuration_source.hpp"
#include "net/files.hpp"

namespace oncue {
namespace {

std::string concatenated_text(const std::string& file, const std::vector<std::string>& job_kinds) {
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

BadInput error_in(const std::string& file, const std::vector<std::string>& job_kinds, const BadInput& error) {
  return BadInput{fmt::format("{}: {}", file.empty() ? joined(job_kinds, ", ") : file, error.what())};
}

}  // namespace

std::string configuration_text(const std::string& file, const std::vector<std::string>& job_kinds) {
  const auto text = concatenated_text(file, job_kinds);
  try {
    return without_config_map(text);
  } catch (const BadInput& error) {
    throw error_in(file, job_kinds, error);
  }
}

ConfigurationFile parse_configuration_file(const std::string& file, const std::vector<std::string>& job_kinds,
                                           const std::string& default_namespace) {
  const auto text = concatenated_text(file, job_kinds);
  try {
    return parse_configuration(text, default_namespace);
  } catch (const BadInput& error) {
    throw error_in(file, job_kinds, error);
  }
}

ConfigurationFile read_configuration(const std::string& file, const std::vector<std::string>& job_kinds,
                                     spdlog::logger& log, const std::string& default_namespace) {
  auto parsed = parse_configuration_file(file, job_kinds, default_namespace);
  for (const auto& warning : parsed.warnings) log.warn("{}: {}", file, warning);
  return parsed;
}

}  // namespace oncue
