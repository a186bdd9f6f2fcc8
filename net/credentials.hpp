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

/// Reads the credentials from `folder`, and creates any that are missing. The certificate is reissued, by the
/// same authority, if it does not name `host` or expires within a year.
Credentials load_credentials(const std::filesystem::path& folder, const std::string& host);

/// A new certificate authority and its key, in one PEM text.
std::string new_authority();
/// Reads an authority and its key from `file`, which it creates if it is missing.
std::string load_authority(const std::filesystem::path& file);
/// A new server certificate from `authority`, valid for loopback and `hosts`. `source` names the authority's
/// origin in error messages. Throws BadInput.
Credentials issue_credentials(const std::string& authority, const std::string& source,
                              const std::vector<std::string>& hosts);
/// The same for a client. The certificate cannot be used to pose as a server.
Credentials issue_client_credentials(const std::string& authority, const std::string& source);

/// In JSON, which kubectl reads as it does YAML.
std::string kubeconfig_for(const Credentials& credentials, const std::string& server_url);

}  // namespace oncue
