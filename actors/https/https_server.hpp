#pragma once

#include <functional>

#include "actors/https/credentials.hpp"
#include "messages/http.hpp"

namespace oncue {

/// The API server's front: TLS, the token, and the limits on requests and on slow watchers. It runs on one
/// thread of its own.
class HttpsServer {
 public:
  /// Takes the port at once, or any free one if it is 0. Throws BadInput if it cannot.
  HttpsServer(const std::string& host, std::uint16_t port);
  HttpsServer(const HttpsServer&) = delete;
  HttpsServer& operator=(const HttpsServer&) = delete;
  /// Must come after the end of every actor that holds an Exchange.
  ~HttpsServer();

  std::uint16_t port() const;
  /// `handle` runs on the server's thread, and must not block.
  void start(const Credentials& credentials, std::function<void(Call)> handle);
  void stop();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace oncue
