#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/common/time.hpp"
#include "net/credentials.hpp"

// The two ends of a connection between nodes. CAF is handed a socket only once the peer has shown a certificate
// and the right version, and it listens on no port itself.
namespace oncue {

/// A peer that sends nothing for this long is dropped, and so is one that takes this long to greet.
inline constexpr Duration longest_silence{2500};

struct Greeting {
  enum class Answer { Welcome, Later, Refused };

  Answer answer = Answer::Later;
  /// Why not.
  std::string message;
  /// Where else to try.
  std::vector<std::string> addresses;
};

/// The hub's end. It runs on one thread of its own, and so does all that it calls.
class PeerListener {
 public:
  struct Host {
    std::string version;
    /// Asked for each node of the right version.
    std::function<Greeting()> greet;
    /// Takes over the socket of a node that was welcomed.
    std::function<void(int)> admit;
    /// Called at most once a second, with who was turned away and why.
    std::function<void(const std::string&)> complain;
  };

  /// Takes the port at once, or any free one if it is 0. Throws BadInput if it cannot.
  PeerListener(const std::string& host, std::uint16_t port);
  PeerListener(const PeerListener&) = delete;
  PeerListener& operator=(const PeerListener&) = delete;
  ~PeerListener();

  std::uint16_t port() const;
  /// Throws BadInput.
  void start(const Credentials& credentials, Host host);
  void hang_up();

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

/// A node's end: one try at a connection, which lasts as long as this does.
class PeerCall {
 public:
  /// Blocks until the hub has answered, or has not. Throws BadInput if the credentials are of no use.
  PeerCall(const std::string& host, std::uint16_t port, const Credentials& credentials,
           const std::string& version);
  PeerCall(const PeerCall&) = delete;
  PeerCall& operator=(const PeerCall&) = delete;
  ~PeerCall();

  const Greeting& greeting() const;
  /// After a welcome: the socket, for the caller to own.
  int socket() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace oncue
