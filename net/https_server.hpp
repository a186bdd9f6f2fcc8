#pragma once

#include <functional>

#include "messages/http.hpp"
#include "net/credentials.hpp"

namespace oncue {

/// The front of the API server and of the webhooks: TLS, the token, and the limits on requests and on slow
/// watchers. It runs on one thread of its own.
class HttpsServer {
 public:
  /// Takes the port at once, or any free one if it is 0. Throws BadInput if it cannot.
  HttpsServer(const std::string& host, std::uint16_t port, std::size_t largest_body = std::size_t{3} << 20U);
  HttpsServer(const HttpsServer&) = delete;
  HttpsServer& operator=(const HttpsServer&) = delete;
  /// Must come after the end of every actor that holds an Exchange.
  ~HttpsServer();

  std::uint16_t port() const;
  /// The certificate for new connections. It may be changed at any time, on any thread. Throws BadInput.
  /// With `client_authority`, clients may show certificates of that.
  void show(const Credentials& credentials, const std::string& client_authority = "");
  /// Without a `token` anyone may call. `handle` runs on the server's thread, and must not block.
  void start(const std::string& token, std::function<void(Call)> handle);
  void stop();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace oncue
