#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>

#include "net/kubernetes/kubeconfig.hpp"

namespace oncue {

/// The token or client certificate that currently authenticates requests.
struct ClientCredentials {
  using Clock = std::chrono::system_clock;

  std::string token;
  std::string certificate;
  std::string key;
  /// When to start renewing them. They stay in use meanwhile, so that a slow plugin does not cost the Lease.
  Clock::time_point stale_at = Clock::time_point::max();
  /// From when requests have to wait for new ones.
  Clock::time_point expires_at = Clock::time_point::max();
  /// Counts the runs of the plugin.
  std::uint64_t serial = 0;
};

/// A plugin's last answer. All the clients of one `ClusterAccess` share it, so that a person logs in once.
struct PluginCache {
  std::mutex mutex;
  std::condition_variable_any changed;
  bool running = false;
  ClientCredentials credentials;
};

/// Reads the token file or runs the plugin, if there is one. The result is newer than `previous`. Blocks until
/// then or until `stop`. Throws BadInput.
ClientCredentials obtain_credentials(const ClusterAccess& access, const ClientCredentials& previous = {},
                                     const std::stop_token& stop = {});

}  // namespace oncue
