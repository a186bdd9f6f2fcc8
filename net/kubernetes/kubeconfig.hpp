#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace oncue {

/// A kubeconfig's `exec` credential plugin.
struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  /// The cluster as JSON, if the plugin sets `provideClusterInfo`.
  std::string cluster;
};

/// A cluster's address and our credentials for it, like client-go's `rest.Config`. Certificates and keys are
/// PEM text.
struct ClusterAccess {
  std::string url;
  std::string host;
  std::string port;
  /// What comes before "/api" in every path.
  std::string path_prefix;
  /// The name that the server's certificate must have.
  std::string server_name;
  /// Empty for the system's authorities.
  std::string authority;
  bool skip_verification = false;
  /// The namespace of the kubeconfig's context.
  std::string namespace_name = "default";
  /// Whether this process runs in a Pod of the cluster, with its service account.
  bool from_inside = false;

  std::string certificate;
  std::string key;
  std::string token;
  /// Reread periodically, because the token rotates.
  std::string token_file;
  std::optional<ExecPlugin> plugin;
};

/// Looks where kubectl does: in `file` if one is given, else in the files of KUBECONFIG, else in the home
/// folder, and else for the service account of a pod. `context` may be empty. Throws BadInput.
ClusterAccess find_cluster(const std::string& file, const std::string& context);

}  // namespace oncue
