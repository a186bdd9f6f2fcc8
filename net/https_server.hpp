#pragma once

#include <functional>

#include "core/model/tls_settings.hpp"
#include "messages/http.hpp"
#include "net/credentials.hpp"

namespace oncue {

/// Serves HTTPS for the embedded API server and for the webhooks. It handles TLS, the bearer token, and the
/// limits on requests and on slow watchers. It runs on one thread of its own.
class HttpsServer {
 public:
  /// Binds the port at once, or any free one if `port` is 0. Throws BadInput if it cannot.
  HttpsServer(const std::string& host, std::uint16_t port, std::size_t largest_body = std::size_t{3} << 20U);
  HttpsServer(const HttpsServer&) = delete;
  HttpsServer& operator=(const HttpsServer&) = delete;
  /// Every actor that holds an Exchange must have ended first, because an Exchange points into the server.
  ~HttpsServer();

  std::uint16_t port() const;
  /// Call it before `show`. `stop_keeping_connections` does not end connections that use HTTP/2.
  void offer_http2();
  /// Sets the certificate and the settings for new connections, at any time and on any thread. Throws BadInput.
  /// Clients may present a certificate signed by `client_authority`, if that is given.
  void show(const Credentials& credentials, const TlsSettings& settings,
            const std::string& client_authority = "");
  /// Without a `token` anyone may call. `handle` runs on the server's thread, and must not block.
  void start(const std::string& token, std::function<void(Call)> handle);
  /// From now on each response ends its connection. Otherwise a busy client would go on using one until `stop`
  /// cuts a request short.
  void stop_keeping_connections();
  void stop();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace oncue
