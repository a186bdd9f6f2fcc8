#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace oncue {

/// PEM texts, and the bearer token.
struct Credentials {
  std::string authority;
  std::string certificate;
  std::string key;
  std::string token;
};

/// Reads them from `folder`, and makes those that it lacks. The certificate is issued anew, by the same
/// authority, if it does not name `host` or is near its end.
Credentials load_credentials(const std::filesystem::path& folder, const std::string& host);

/// A new certificate authority and its key, in one PEM text.
std::string new_authority();
/// Reads one from a file, which it makes if there is none.
std::string load_authority(const std::filesystem::path& file);
/// A new certificate of that authority, for loopback and some names or addresses. `source` says where the
/// authority came from. Throws BadInput.
Credentials issue_credentials(const std::string& authority, const std::string& source,
                              const std::vector<std::string>& hosts);
/// The same for a client, which cannot pass for a server with it.
Credentials issue_client_credentials(const std::string& authority, const std::string& source);

/// In JSON, which kubectl reads as it does YAML.
std::string kubeconfig_for(const Credentials& credentials, const std::string& server_url);

}  // namespace oncue
