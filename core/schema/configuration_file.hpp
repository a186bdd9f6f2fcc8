#pragma once

#include "core/model/cluster_settings.hpp"
#include "core/model/configuration.hpp"

namespace oncue {

inline constexpr auto default_configuration =
    "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n";

struct ConfigurationFile {
  Configuration configuration;
  std::vector<std::string> warnings;
  ClusterSettings cluster;
  /// The sections of `cluster` that the file gives.
  std::vector<std::string> cluster_sections;
  /// The same, as JSON.
  std::string text;
};

/// Reads Kueue's Configuration. Throws BadInput, which lists every problem.
ConfigurationFile parse_configuration(const std::string& text);

}  // namespace oncue
