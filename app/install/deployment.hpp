#pragma once

#include <array>

#include "core/job_kinds/job_kinds.hpp"
#include "core/schema/json.hpp"
#include "core/validation/configuration_file.hpp"

// The objects that make oncue part of a cluster.
namespace oncue {

/// The name of the Service, and of both webhook configurations.
inline constexpr auto deployment_name = "oncue";
/// The ExternalName Service for an oncue that runs outside the cluster.
inline constexpr auto outside_service = "oncue-outside";
/// Marks the CRDs that oncue created, and may therefore rewrite.
inline constexpr auto maker_label = "app.kubernetes.io/managed-by";
/// Every installed object but the CRDs and the Namespace has this label, with the value `deployment_name`.
inline constexpr auto name_label = "app.kubernetes.io/name";
/// The fields of a webhook entry that depend on the Configuration. The replicas keep them current.
inline constexpr std::array webhook_scope_fields{"rules", "namespaceSelector", "matchConditions"};

/// How the cluster's API server reaches the webhooks.
struct WebhookRoute {
  /// The namespace that oncue runs in.
  std::string namespace_name;
  /// Empty to go through the Service.
  std::string url;
  /// The `caBundle`, in PEM. Empty if someone else, such as cert-manager, fills that in.
  std::string authority;

  Json client_config(const char* path) const;
  Json conversion() const;
};

std::vector<Json> definitions(const WebhookRoute& route);
/// Whether a stored CRD came from oncue or its chart, and not from Kueue or Kaiwo.
bool is_own_definition(const Json& definition);
/// The MutatingWebhookConfiguration and the ValidatingWebhookConfiguration. `managed` is the Configuration's
/// `managedJobsNamespaceSelector`. The first entry of each covers the managed namespaces. The validating one
/// has a second entry, for Kueue's own kinds in the other namespaces.
std::vector<Json> webhook_configurations(const WebhookRoute& route, const JobKinds& kinds,
                                         const std::optional<LabelSelector>& managed);

/// The text of config/deployment.yaml. The build generates this function.
std::vector<std::string_view> deployment_files();

}  // namespace oncue
