#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace oncue {

/// A program that prints credentials.
struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  /// The cluster as JSON, if the plugin asks to be told of it.
  std::string cluster;
};

/// Where a cluster is, and who we are there. Certificates and keys are PEM text.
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
  /// That of the context.
  std::string namespace_name = "default";
  /// We run in one of its pods.
  bool from_inside = false;

  std::string certificate;
  std::string key;
  std::string token;
  /// Read again and again, because its token rotates.
  std::string token_file;
  std::optional<ExecPlugin> plugin;
};

/// Looks where kubectl does: in `file` if one is given, else in the files of KUBECONFIG, else in the home
/// folder, and else for the service account of a pod. `context` may be empty. Throws BadInput.
ClusterAccess find_cluster(const std::string& file, const std::string& context);

}  // namespace oncue
