#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/common/time.hpp"
#include "net/credentials.hpp"

// The two ends of a connection between the hub and an `oncue join` process. CAF gets a socket only once the
// peer has presented a certificate and the right protocol version, and listens on no port itself.
namespace oncue {

/// A peer that sends nothing for this long is dropped, and so is one that takes this long to greet.
inline constexpr Duration longest_silence{2500};

/// The hub's reply to a process that asks to join.
struct Greeting {
  enum class Answer { Welcome, Later, Refused };

  Answer answer = Answer::Later;
  /// Why the process was not welcomed.
  std::string message;
  /// Other replicas to try.
  std::vector<std::string> addresses;
};

/// The hub's end. It runs on one thread of its own, and so do the callbacks of `Host`.
class PeerListener {
 public:
  struct Host {
    std::string version;
    /// Gives the reply for a process that has the right version.
    std::function<Greeting()> greet;
    /// Takes over the socket of a process that was welcomed.
    std::function<void(int)> admit;
    /// Called at most once a second, with who was turned away and why.
    std::function<void(const std::string&)> complain;
  };

  /// Binds the port at once, or any free one if `port` is 0. Throws BadInput if it cannot.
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

/// The joining process's end: one attempt to connect. Destroying it closes the connection.
class PeerCall {
 public:
  /// Blocks until the hub has answered or the attempt has failed. Throws BadInput if the credentials are
  /// unusable.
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
