#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace oncue {

enum class InteractiveMode { Never, IfAvailable, Always };

struct PluginCache;

/// A kubeconfig's `exec` credential plugin.
struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  /// The cluster as JSON, if the plugin sets `provideClusterInfo`.
  std::string cluster;
  InteractiveMode interactive_mode = InteractiveMode::IfAvailable;
  std::string install_hint;
  std::shared_ptr<PluginCache> cache;
};

/// A kubeconfig's `as`, `as-uid`, `as-groups` and `as-user-extra`.
struct Impersonation {
  std::string user;
  std::string uid;
  std::vector<std::string> groups;
  std::map<std::string, std::vector<std::string>> extra;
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
  /// From SSL_CERT_FILE and SSL_CERT_DIR. If set, they say where the system's authorities are.
  std::string system_authority_file;
  std::string system_authority_folder;
  bool skip_verification = false;
  /// From `proxy-url` or the environment, as `proxy_address` gives it. Empty for a direct connection.
  std::string proxy;
  /// Whether to offer HTTP/2.
  bool http2 = true;
  /// The namespace of the kubeconfig's context, or of the Pod.
  std::string namespace_name = "default";
  /// Whether this process runs in a Pod of the cluster, with its service account.
  bool from_inside = false;

  std::string certificate;
  std::string key;
  std::string token;
  /// Reread periodically, because the token rotates.
  std::string token_file;
  /// Set only if there is no certificate, token or token file.
  std::optional<ExecPlugin> plugin;
  Impersonation impersonation;
};

/// Looks where kubectl does: in `file` if one is given, else in the files of KUBECONFIG, else in the home
/// folder, and else for the service account of a pod. `context` may be empty. Throws BadInput.
ClusterAccess find_cluster(const std::string& file, const std::string& context);

/// Reads a worker's kubeconfig. Whoever wrote that must not gain oncue's own files or run a program as oncue,
/// so it has to hold all its credentials itself. Throws BadInput, which quotes nothing of the text.
ClusterAccess worker_access(const std::string& text);

}  // namespace oncue
