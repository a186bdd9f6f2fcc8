#pragma once

#include <chrono>

#include "net/kubernetes/kubeconfig.hpp"

namespace oncue {

/// What proves who we are, for the time being.
struct ClientCredentials {
  std::string token;
  std::string certificate;
  std::string key;
  /// When to ask for another.
  std::chrono::system_clock::time_point stale_at = std::chrono::system_clock::time_point::max();
};

/// Reads the token file or runs the plugin, if there is one. Throws BadInput.
ClientCredentials obtain_credentials(const ClusterAccess& access);

}  // namespace oncue
