#pragma once

#include "actors/runtime/network.hpp"
#include "app/daemon/hub_options.hpp"
#include "app/io/join_file.hpp"
#include "net/tunnels/peers.hpp"

namespace oncue {

/// Where a hub listens for nodes, and the file by which they find it.
class PeerServer {
 public:
  /// Takes the port. If that is left to chance, it first tries the one in an earlier file. Throws BadInput.
  PeerServer(const Environment& environment, const HubOptions& options, std::filesystem::path join_file);

  /// As nodes are to dial it.
  const std::string& address() const { return address_; }

  /// Begins to answer, and writes the file. `authority` has its key, and came from `source`. Throws BadInput.
  void start(const std::string& authority, const std::string& source);
  /// Nodes are told to try again later while there is no hub.
  void lead_to(const HubInbox& hub);
  /// Tells nodes, and the file, of every replica. It may be called on any thread. Throws BadInput.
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
