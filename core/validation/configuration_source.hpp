#pragma once

#include <optional>

#include "core/schema/json.hpp"

// Finds the Configuration in a file: by itself, or in a ConfigMap, which may be among other objects.
namespace oncue {

struct ConfigurationSource {
  /// The Configuration first, and then the JobKinds. None is validated.
  std::vector<Json> documents;
  /// The ConfigMap that held the Configuration, or null.
  Json config_map;
};

/// The key under which `document` holds Kueue's Configuration, if it is a ConfigMap that does.
std::optional<std::string> configuration_key(const Json& document);

/// Throws BadInput unless there is exactly one Configuration. Objects of other kinds are refused too, except
/// beside a ConfigMap that holds it, as in a release's manifests.
ConfigurationSource find_configuration(std::vector<Json> documents);

/// The documents as JSON, separated by `---`.
std::string text_of_documents(const std::vector<Json>& documents);

/// A text with the same Configuration and JobKinds, and no ConfigMap. A text that has none is returned as it
/// is. Throws BadInput.
std::string without_config_map(const std::string& text);

}  // namespace oncue
