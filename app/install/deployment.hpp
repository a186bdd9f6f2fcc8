#pragma once

#include "core/job_kinds/job_kinds.hpp"
#include "core/schema/json.hpp"
#include "core/validation/configuration_file.hpp"

// The objects that make oncue part of a cluster.
namespace oncue {

/// The name of the Service, and of both webhook configurations.
inline constexpr auto deployment_name = "oncue";
/// Leads to an oncue that runs outside the cluster.
inline constexpr auto outside_service = "oncue-outside";
/// Marks the definitions that oncue made, and may therefore rewrite.
inline constexpr auto maker_label = "app.kubernetes.io/managed-by";

/// How the cluster's API server reaches the webhooks.
struct WebhookRoute {
  /// Oncue's own.
  std::string namespace_name;
  /// Empty to go through the Service.
  std::string url;
  /// The authority to trust, in PEM. Empty if someone else fills that in.
  std::string authority;

  Json client_config(const char* path) const;
  Json conversion() const;
};

std::vector<Json> definitions(const WebhookRoute& route);
/// The mutating and the validating one.
std::vector<Json> webhook_configurations(const WebhookRoute& route, const JobKinds& kinds);

/// The text of config/deployment.yaml. The build generates this function.
std::vector<std::string_view> deployment_files();

}  // namespace oncue
