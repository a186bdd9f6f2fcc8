#pragma once

#include <csignal>

#include <spdlog/logger.h>

#include "core/schema/json.hpp"
#include "core/validation/configuration_file.hpp"

// What the long-running commands have in common.
namespace oncue {

struct Address {
  /// Of both IPv6 and IPv4.
  static constexpr auto every_address = "::";

  std::string host = "127.0.0.1";
  std::uint16_t port = 0;

  /// Reads the value of `option`. An empty host means `every_address`. Throws BadInput.
  static Address parse(const char* option, const std::string& text);
  bool is_wildcard() const { return host == "0.0.0.0" || host == every_address; }
  /// For an address from the Configuration, where `0.0.0.0` includes IPv6, as it does for Kueue.
  Address with_both_families() const;
  std::string text() const;
  /// A wildcard host is replaced by the loopback address.
  std::string url() const;
};

/// With port 0, `last_port` is tried first, so that kubeconfigs and join files stay valid across a restart.
template <class Server>
std::unique_ptr<Server> listen_on(const Address& address, std::uint16_t last_port) {
  if (address.port != 0) return std::make_unique<Server>(address.host, address.port);
  try {
    return std::make_unique<Server>(address.host, last_port);
  } catch (const BadInput&) {
    return std::make_unique<Server>(address.host, 0);
  }
}

std::string host_name();

/// Where `attach` serves metrics on a port of their own, if it does. Throws BadInput.
std::optional<Address> metrics_address(const ClusterSettings& settings, bool in_pod);

/// Lets the main thread wait for SIGTERM or SIGINT. Construct it before any thread starts, so that all threads
/// inherit its signal mask; a signal delivered to another thread would kill the process.
class StopSignals {
 public:
  StopSignals();
  /// Waits up to `limit`, and returns true if a stop signal came. Throws, with the message `failure`, if `fail`
  /// was called.
  bool wait(std::optional<Duration> limit, const char* failure) const;
  /// May be called on any thread.
  static void fail();

 private:
  sigset_t signals_{};
};

std::uint64_t random_seed();

}  // namespace oncue
