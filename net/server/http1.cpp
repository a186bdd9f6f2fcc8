#include <deque>
#include <utility>

#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <fmt/core.h>
#include <poll.h>

#include "net/server/connection.hpp"

namespace oncue::server {
namespace {

namespace http = boost::beast::http;

/// Answers a connection's requests one after another. The functions of `Exchange` are called from other
/// threads.
class Http1Session : public Exchange, public std::enable_shared_from_this<Http1Session> {
 public:
  explicit Http1Session(std::shared_ptr<Connection> connection)
      : connection_(std::move(connection)),
        server_(connection_->server),
        backlog_(server_),
        watch_limit_(connection_->stream.get_executor()) {}

  void read_header() {
    auto& parser = parser_.emplace();
    parser.body_limit(server_.largest_body);
    parser.header_limit(largest_header);
    connection_->close_after(idle_limit);
    http::async_read_header(connection_->stream, buffer_, parser,
                            [self = shared_from_this()](Error error, std::size_t) {
                              if (error) return self->refuse(error);
                              self->read_body();
                            });
  }

  void respond(HttpResponse response) override {
    on_server_thread([this, response = std::move(response)] { write_response(response); });
  }

  void begin_stream(std::optional<Duration> limit) override {
    on_server_thread([this, limit] { open_stream(limit); });
  }

  bool send(std::string text) override {
    if (closed_ || text.empty()) return !closed_;
    if (!backlog_.add(text.size())) {
      closed_ = true;
      on_server_thread([this] { close(); });
      return false;
    }
    on_server_thread([this, text = std::move(text)] {
      if (!ending_) add_chunk(text);
    });
    return true;
  }

  void end_stream() override {
    on_server_thread([this] { finish_stream(); });
  }

  /// Nothing reads from the socket while an answer is owed, so only a poll notices its end.
  bool is_abandoned() override {
    on_server_thread([this] {
      pollfd socket{connection_->stream.next_layer().native_handle(), POLLRDHUP};
      if (socket.fd < 0 || poll(&socket, 1, 0) > 0) closed_ = true;
    });
    return closed_;
  }

 private:
  struct Piece {
    std::string bytes;
    /// How many of the bytes count towards the backlog.
    std::size_t payload = 0;
  };

  template <class Work>
  void on_server_thread(Work work) {
    boost::asio::post(connection_->stream.get_executor(),
                      [self = shared_from_this(), work = std::move(work)]() mutable { work(); });
  }

  void close() {
    closed_ = true;
    connection_->close();
  }

  std::string token() const {
    const auto& request = parser_->get();
    return token_in(request[http::field::authorization], request.method_string(), request.target());
  }

  void read_body() {
    if (const auto& request = parser_->get();
        !server_.admits(request.method_string(), request.target(), token()))
      return write_response(unauthorized(request.target()));
    http::async_read(connection_->stream, buffer_, *parser_,
                     [self = shared_from_this()](Error error, std::size_t) {
                       if (error) return self->refuse(error);
                       auto& request = self->parser_->get();
                       self->connection_->become_busy();
                       self->server_.handle(
                           {{request.method_string(), request.target(), std::move(request.body()),
                             request[http::field::content_type], request[http::field::accept],
                             request[http::field::user_agent], self->token(), self->connection_->client_name(),
                             request["Impersonate-User"], request["X-Remote-User"]},
                            self});
                     });
  }

  void refuse(Error error) {
    if (error == http::error::body_limit) {
      write_response(server_.body_too_large());
    } else if (error == http::error::header_limit) {
      write_response(headers_too_large());
    } else if (error != http::error::end_of_stream &&
               error.category() == make_error_code(http::error::bad_method).category()) {
      write_response(failure(400, "BadRequest", "this is not HTTP: " + error.message()));
    }
  }

  void write_response(const HttpResponse& response) {
    const bool reusable = parser_->is_done() && parser_->keep_alive() && server_.keeps_connections;
    const auto phrase = http::obsolete_reason(static_cast<http::status>(response.code));
    sending_ = fmt::format("HTTP/1.1 {} {}\r\n{}", response.code, std::string_view(phrase),
                           reusable ? "" : "Connection: close\r\n");
    for (const auto& [name, value] : headers_of(response)) sending_ += fmt::format("{}: {}\r\n", name, value);
    sending_.append("\r\n").append(response.body);
    connection_->become_idle();
    boost::asio::async_write(connection_->stream, boost::asio::buffer(sending_),
                             [self = shared_from_this(), reusable](Error error, std::size_t) {
                               std::string().swap(self->sending_);
                               if (error) return;
                               if (reusable) return self->read_header();
                               self->connection_->close_after(handshake_limit);
                               self->drain();
                             });
  }

  /// Reads until the client hangs up. Closing with its bytes unread would reset the connection, and lose the
  /// answer.
  void drain() {
    connection_->stream.async_read_some(buffer_.prepare(16U << 10U),
                                        [self = shared_from_this()](Error error, std::size_t) {
                                          if (error) return self->close();
                                          self->drain();
                                        });
  }

  void open_stream(std::optional<Duration> limit) {
    unsent_.push_back(
        {"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n"
         "Connection: close\r\n\r\n"});
    if (limit) {
      watch_limit_.expires_after(*limit);
      watch_limit_.async_wait([weak = weak_from_this()](Error error) {
        if (const auto self = weak.lock(); self && !error) self->finish_stream();
      });
    }
    flush();
    drain();
  }

  void finish_stream() {
    if (std::exchange(ending_, true)) return;
    closed_ = true;
    connection_->become_idle(handshake_limit);
    add_chunk("");
  }

  /// Only small chunks are joined, because a string that keeps growing takes twice the room that it needs.
  void add_chunk(const std::string& text) {
    constexpr std::size_t largest_joined = 32U << 10U;
    auto chunk = fmt::format("{:x}\r\n{}\r\n", text.size(), text);
    if (unsent_.empty() || unsent_.back().bytes.size() + chunk.size() > largest_joined) {
      unsent_.push_back({std::move(chunk), text.size()});
    } else {
      unsent_.back().bytes += chunk;
      unsent_.back().payload += text.size();
    }
    flush();
  }

  void flush() {
    if (!sending_.empty() || unsent_.empty()) return;
    sending_ = std::move(unsent_.front().bytes);
    const auto payload = unsent_.front().payload;
    unsent_.pop_front();
    boost::asio::async_write(connection_->stream, boost::asio::buffer(sending_),
                             [self = shared_from_this(), payload](Error error, std::size_t) {
                               if (error) return self->close();
                               self->backlog_.remove(payload);
                               std::string().swap(self->sending_);
                               self->flush();
                             });
  }

  std::shared_ptr<Connection> connection_;
  ServerState& server_;
  Backlog backlog_;
  boost::asio::steady_timer watch_limit_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::string sending_;
  std::deque<Piece> unsent_;
  bool ending_ = false;
  std::atomic<bool> closed_ = false;
};

}  // namespace

void serve_http1(std::shared_ptr<Connection> connection) {
  std::make_shared<Http1Session>(std::move(connection))->read_header();
}

}  // namespace oncue::server
