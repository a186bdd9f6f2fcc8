#pragma once

#include <atomic>
#include <functional>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/ssl.hpp>

#include "messages/http.hpp"
#include "net/server/connection_limiter.hpp"

// What HTTP/1.1 and HTTP/2 have in common. All of it runs on the server's thread, unless it says otherwise.
namespace oncue::server {

inline constexpr std::uint32_t largest_header = 32U << 10U;
inline constexpr Seconds handshake_limit{10};
inline constexpr Seconds idle_limit{120};

class Connection;
using Error = boost::system::error_code;
using State = ConnectionLimiter<Connection>::State;

struct ServerState {
  explicit ServerState(std::size_t most_connections) : limiter(most_connections) {}

  /// Whether a request with this token may go on.
  bool admits(std::string_view method, std::string_view target, const std::string& given) const;
  HttpResponse body_too_large() const;

  ConnectionLimiter<Connection> limiter;
  /// The sum of all watches' backlogs.
  std::atomic<std::size_t> backlog = 0;
  std::atomic<std::shared_ptr<boost::asio::ssl::context>> tls;
  std::atomic<bool> keeps_connections = true;
  std::size_t largest_body = 0;
  std::string token;
  std::function<void(Call)> handle;
};

/// The token in a request's `Authorization` header, if that may be used for the request.
std::string token_in(std::string_view authorization, std::string_view method, std::string_view target);
HttpResponse headers_too_large();
std::vector<std::pair<std::string, std::string>> headers_of(const HttpResponse& response);

/// The bytes of one watch that were accepted, and are not yet written. It may be used on any thread.
class Backlog {
 public:
  explicit Backlog(ServerState& server) : total_(server.backlog) {}
  Backlog(const Backlog&) = delete;
  Backlog& operator=(const Backlog&) = delete;
  ~Backlog() { total_ -= own_; }

  /// False if the client has fallen too far behind.
  bool add(std::size_t bytes);
  void remove(std::size_t bytes);

 private:
  std::atomic<std::size_t>& total_;
  std::atomic<std::size_t> own_ = 0;
};

/// One client's TLS connection. It lives as long as something reads from it or answers on it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(boost::asio::ip::tcp::socket socket, ServerState& server_state);

  /// Shakes hands, and goes on in the protocol that was agreed.
  void start();
  void close();
  /// It replaces the earlier deadline.
  void close_after(Duration span);
  /// The server owes the client an answer.
  void become_busy();
  void become_idle(Duration close_after_span = idle_limit);
  /// The common name of a client certificate that the server trusts.
  std::optional<std::string> client_name();

  boost::beast::ssl_stream<boost::asio::ip::tcp::socket> stream;
  ServerState& server;

 private:
  std::optional<ConnectionLimiter<Connection>::Registration> registration_;
  boost::asio::steady_timer deadline_;
};

void serve_http1(std::shared_ptr<Connection> connection);
void serve_http2(std::shared_ptr<Connection> connection);

}  // namespace oncue::server
