#pragma once

#include <chrono>

#include "net/kubernetes/kubeconfig.hpp"

namespace oncue {

/// The token or client certificate that currently authenticates requests.
struct ClientCredentials {
  std::string token;
  std::string certificate;
  std::string key;
  /// When to call `obtain_credentials` again.
  std::chrono::system_clock::time_point stale_at = std::chrono::system_clock::time_point::max();
};

/// Reads the token file or runs the plugin, if there is one. Throws BadInput.
ClientCredentials obtain_credentials(const ClusterAccess& access);

}  // namespace oncue
