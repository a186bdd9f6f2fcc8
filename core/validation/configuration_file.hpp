#pragma once

#include "core/model/cluster_settings.hpp"
#include "core/model/configuration.hpp"
#include "core/model/tls_settings.hpp"
#include "core/schema/findings.hpp"
#include "core/schema/json.hpp"

namespace oncue {

inline constexpr auto default_configuration =
    "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n";

/// A setting that oncue accepts but does not act on, and that would change which jobs are admitted, or how.
struct UnservedSetting {
  /// Such as `featureGates[TASBalancedPlacement]`.
  std::string field;
  /// What oncue does instead.
  std::string consequence;
};

struct ConfigurationFile {
  Configuration configuration;
  std::vector<std::string> warnings;
  ClusterSettings cluster;
  /// The paths in `cluster` where the file departs from Kueue's defaults.
  std::vector<std::string> cluster_sections;
  /// The Configuration, in v1beta2, and its JobKinds as JSON documents, separated by `---`.
  std::string text;
  /// Each is among the `warnings` too.
  std::vector<UnservedSetting> unserved;
  TlsSettings tls;
};

/// Validates JobKind documents, and returns them as text to append to a Configuration file. Throws BadInput.
std::string as_further_documents(const std::string& descriptions);

/// Applies the value of Kueue's --feature-gates, such as `A=true,B=false`, to a text that `parse_configuration`
/// takes, and returns another. Throws BadInput.
std::string with_feature_gates(const std::string& configuration_text, std::string_view gates);

/// Reads Kueue's Configuration, or a ConfigMap that holds it, and any JobKind documents beside it. Throws
/// BadInput, which lists every problem. `default_namespace` is used if the Configuration sets no `namespace`.
ConfigurationFile parse_configuration(const std::string& text,
                                      const std::string& default_namespace = "kueue-system");

/// Like `parse_configuration`, from a parsed document and the texts of JobKinds that are already validated. The
/// result is valid only if `findings` gets no error and no unknown field.
ConfigurationFile read_configuration_document(Json document, std::vector<std::string> descriptions,
                                              Findings& findings,
                                              const std::string& default_namespace = "kueue-system");

}  // namespace oncue
