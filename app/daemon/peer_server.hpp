#pragma once

#include "actors/runtime/network.hpp"
#include "app/daemon/hub_options.hpp"
#include "app/io/join_file.hpp"
#include "net/tunnels/peers.hpp"

namespace oncue {

/// The port on which a hub listens for `oncue join` processes, and the join file by which they find it.
class PeerServer {
 public:
  /// Binds the port. If `--peers` gives port 0, it first tries the one in an existing join file. Throws
  /// BadInput.
  PeerServer(const Environment& environment, const HubOptions& options, std::filesystem::path join_file);

  /// The address that joining processes are to dial.
  const std::string& address() const { return address_; }

  /// Starts accepting, and writes the join file. `authority` is a CA certificate with its key, and `source`
  /// names its origin in error messages. Throws BadInput.
  void start(const std::string& authority, const std::string& source);
  /// Connects joining processes to `hub`. While that is null, they are told to try again later.
  void route_to(const HubInbox& hub);
  /// Publishes every replica's address to joined processes and in the join file. It may be called on any
  /// thread. Throws BadInput.
  void list(const std::vector<std::string>& addresses);

 private:
  std::shared_ptr<spdlog::logger> log_;
  std::filesystem::path path_;
  std::mutex mutex_;
  JoinFile file_;
  HubInbox hub_;
  Gateway gateway_;
  std::unique_ptr<PeerListener> listener_;
  std::string address_;
};

}  // namespace oncue
