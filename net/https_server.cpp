#include "net/https_server.hpp"

#include <deque>
#include <functional>
#include <thread>
#include <utility>

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/ssl.hpp>
#include <fmt/core.h>
#include <sys/resource.h>

#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"
#include "core/schema/json.hpp"
#include "net/acceptor.hpp"
#include "net/connection_limiter.hpp"

namespace oncue {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using Error = boost::system::error_code;
using Tcp = asio::ip::tcp;

constexpr std::uint32_t largest_header = 32U << 10U;
constexpr std::size_t largest_watch_backlog = 32U << 20U;
/// While the unsent bytes of all watches together exceed this, each watch may have only `little_backlog`.
constexpr std::size_t largest_total_backlog = 256U << 20U;
constexpr std::size_t little_backlog = 256U << 10U;
constexpr std::size_t most_warnings = 50;
constexpr Seconds handshake_limit{10};
constexpr Seconds idle_limit{120};

class Connection;
using State = ConnectionLimiter<Connection>::State;

/// The limit is high because this server lacks HTTP/2, so a client opens a connection for each request in
/// flight, which may be thousands. It is lower if the process may not open that many files.
std::size_t most_connections() {
  constexpr rlim_t wanted = 8000;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, 4 * wanted));
  setrlimit(RLIMIT_NOFILE, &files);
  return std::min(wanted, files.rlim_cur * 3 / 4);
}

struct ServerState {
  ConnectionLimiter<Connection> limiter{most_connections()};
  /// The sum of all streams' backlogs.
  std::atomic<std::size_t> backlog = 0;
  std::atomic<std::shared_ptr<asio::ssl::context>> tls;
  std::atomic<bool> keeps_connections = true;
  std::size_t largest_body = 0;
  std::string token;
  std::function<void(Call)> handle;
};

void restrict_to(const TlsSettings& settings, SSL_CTX* context) {
  SSL_CTX_set_min_proto_version(context, settings.allows_tls12 ? TLS1_2_VERSION : TLS1_3_VERSION);
  std::vector<std::string> suites;
  suites.reserve(settings.cipher_suites.size());
  for (const auto& name : settings.cipher_suites) suites.emplace_back(OPENSSL_cipher_name(name.c_str()));
  if (!suites.empty() && SSL_CTX_set_cipher_list(context, joined(suites, ":").c_str()) != 1)
    throw BadInput("tls.cipherSuites: this host's OpenSSL has none of them; add another");
  auto groups = joined(settings.groups, ":");
  if (!groups.empty() && SSL_CTX_set1_groups_list(context, groups.data()) != 1)
    throw BadInput("tls.curvePreferences: this host's OpenSSL lacks one of them; remove it");
}

std::string warning_header(const std::string& text) {
  std::string header = "299 - \"";
  for (const char symbol : text.substr(0, 500)) {
    if (symbol == '"' || symbol == '\\') header += '\\';
    header += symbol >= ' ' && symbol <= '~' ? symbol : '?';
  }
  return header + '"';
}

/// One client connection. The functions of `Exchange` are called from other threads; all else runs on the
/// server's thread.
class Connection : public Exchange, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Tcp::socket socket, ServerState& server_state)
      : stream_(std::move(socket), *server_state.tls.load()),
        server_state_(server_state),
        deadline_(stream_.get_executor()) {}

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override { server_state_.backlog -= backlog_; }

  void start() {
    registration_.emplace(server_state_.limiter, weak_from_this());
    if (const auto surplus = server_state_.limiter.surplus()) surplus->close();
    Error ignored;
    (void)beast::get_lowest_layer(stream_).set_option(Tcp::no_delay(true), ignored);
    close_after(handshake_limit);
    stream_.async_handshake(asio::ssl::stream_base::server, [self = shared_from_this()](Error error) {
      if (!error) self->read_header();
    });
  }

  void respond(HttpResponse response) override {
    on_server_thread([this, response = std::move(response)]() mutable { write_response(std::move(response)); });
  }

  void begin_stream(std::optional<Duration> limit) override {
    on_server_thread([this, limit] { open_stream(limit); });
  }

  bool send(std::string text) override {
    if (closed_ || text.empty()) return !closed_;
    const bool crowded = server_state_.backlog.fetch_add(text.size()) > largest_total_backlog;
    const auto before = backlog_.fetch_add(text.size());
    if (before > largest_watch_backlog || (crowded && before + text.size() > little_backlog)) {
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

 private:
  struct Piece {
    std::string bytes;
    /// How many of the bytes count towards the backlog.
    std::size_t payload = 0;
  };

  template <class Work>
  void on_server_thread(Work work) {
    asio::post(stream_.get_executor(),
               [self = shared_from_this(), work = std::move(work)]() mutable { work(); });
  }

  void close() {
    closed_ = true;
    registration_->become(State::Closed);
    Error ignored;
    (void)beast::get_lowest_layer(stream_).close(ignored);
  }

  void after(Duration span, void (Connection::*action)()) {
    deadline_.expires_after(span);
    deadline_.async_wait([weak = weak_from_this(), action](Error error) {
      if (const auto self = weak.lock(); self && !error) (*self.*action)();
    });
  }

  void close_after(Duration span) { after(span, &Connection::close); }

  void read_header() {
    auto& parser = parser_.emplace();
    parser.body_limit(server_state_.largest_body);
    parser.header_limit(largest_header);
    close_after(idle_limit);
    http::async_read_header(stream_, buffer_, parser, [self = shared_from_this()](Error error, std::size_t) {
      if (error) return self->refuse(error);
      self->read_body();
    });
  }

  /// Basic authentication is accepted only for GETs of the dashboard. A browser resends its password on any
  /// request, even one that another site triggered, so the password must not authorise changes.
  std::string token() const {
    const auto& request = parser_->get();
    const std::string_view given = request[http::field::authorization];
    if (given.starts_with("Bearer ")) return std::string(given.substr(7));
    if (!given.starts_with("Basic ") || request.method() != http::verb::get ||
        !is_below(request.target(), dashboard_path))
      return {};
    const auto pair = from_base64(std::string(given.substr(6))).value_or("");
    return pair.substr(pair.find(':') + 1);
  }

  std::optional<std::string> client_name() {
    const auto* certificate = SSL_get0_peer_certificate(stream_.native_handle());
    if (!certificate || SSL_get_verify_result(stream_.native_handle()) != X509_V_OK) return std::nullopt;
    std::array<char, 256> name{};
    X509_NAME_get_text_by_NID(X509_get_subject_name(certificate), NID_commonName, name.data(), name.size());
    return name.data();
  }

  bool is_authorized() const {
    const auto& request = parser_->get();
    const std::string_view target = request.target();
    const auto given = token();
    const auto& wanted = server_state_.token;
    return wanted.empty() ||
           (request.method() == http::verb::get && is_health_route(target.substr(0, target.find('?')))) ||
           (given.size() == wanted.size() && CRYPTO_memcmp(given.data(), wanted.data(), wanted.size()) == 0);
  }

  void read_body() {
    if (!is_authorized()) return write_response(unauthorized(parser_->get().target()));
    http::async_read(stream_, buffer_, *parser_, [self = shared_from_this()](Error error, std::size_t) {
      if (error) return self->refuse(error);
      auto& request = self->parser_->get();
      self->deadline_.cancel();
      self->registration_->become(State::Busy);
      self->server_state_.handle({{request.method_string(), request.target(), std::move(request.body()),
                                   request[http::field::content_type], request[http::field::accept],
                                   request[http::field::user_agent], self->token(), self->client_name()},
                                  self});
    });
  }

  void refuse(Error error) {
    if (error == http::error::body_limit) {
      write_response(failure(413, "RequestEntityTooLarge",
                             fmt::format("the body is larger than {} MiB", server_state_.largest_body >> 20U)));
    } else if (error == http::error::header_limit) {
      write_response(failure(431, "BadRequest", "the headers are larger than 32 KiB"));
    } else if (error != http::error::end_of_stream &&
               error.category() == make_error_code(http::error::bad_method).category()) {
      write_response(failure(400, "BadRequest", "this is not HTTP: " + error.message()));
    }
  }

  void write_response(HttpResponse response) {
    const bool reusable = parser_->is_done() && parser_->keep_alive() && server_state_.keeps_connections;
    const auto phrase = http::obsolete_reason(static_cast<http::status>(response.code));
    sending_ = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nX-Content-Type-Options: nosniff\r\n{}",
        response.code, std::string_view(phrase), response.content_type, response.body.size(),
        reusable ? "" : "Connection: close\r\n");
    for (const auto& [name, value] : response.headers) sending_ += fmt::format("{}: {}\r\n", name, value);
    response.warnings.resize(std::min(response.warnings.size(), most_warnings));
    for (const auto& warning : response.warnings)
      sending_.append("Warning: ").append(warning_header(warning)).append("\r\n");
    sending_.append("\r\n").append(response.body);
    registration_->become(State::Idle);
    close_after(idle_limit);
    asio::async_write(stream_, asio::buffer(sending_),
                      [self = shared_from_this(), reusable](Error error, std::size_t) {
                        std::string().swap(self->sending_);
                        if (error) return;
                        if (reusable) return self->read_header();
                        self->close_after(handshake_limit);
                        self->drain();
                      });
  }

  /// Reads until the client hangs up. Closing with its bytes unread would reset the connection, and lose the
  /// answer.
  void drain() {
    stream_.async_read_some(buffer_.prepare(16U << 10U), [self = shared_from_this()](Error error, std::size_t) {
      if (error) return self->close();
      self->drain();
    });
  }

  void open_stream(std::optional<Duration> limit) {
    unsent_.push_back(
        {"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n"
         "Connection: close\r\n\r\n"});
    if (limit) after(*limit, &Connection::finish_stream);
    flush();
    drain();
  }

  void finish_stream() {
    if (std::exchange(ending_, true)) return;
    closed_ = true;
    registration_->become(State::Idle);
    close_after(handshake_limit);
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
    asio::async_write(stream_, asio::buffer(sending_),
                      [self = shared_from_this(), payload](Error error, std::size_t) {
                        if (error) return self->close();
                        self->backlog_ -= payload;
                        self->server_state_.backlog -= payload;
                        std::string().swap(self->sending_);
                        self->flush();
                      });
  }

  beast::ssl_stream<Tcp::socket> stream_;
  ServerState& server_state_;
  std::optional<ConnectionLimiter<Connection>::Registration> registration_;
  asio::steady_timer deadline_;
  beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::string sending_;
  std::deque<Piece> unsent_;
  bool ending_ = false;
  std::atomic<bool> closed_ = false;
  /// The bytes of a stream that were accepted, and are not yet written.
  std::atomic<std::size_t> backlog_ = 0;
};

}  // namespace

class HttpsServer::Listener {
 public:
  Listener(const std::string& host, std::uint16_t port) : acceptor(context, host, port) {}

  ServerState server_state;
  asio::io_context context{1};
  Acceptor acceptor;
  std::thread thread;
};

HttpsServer::HttpsServer(const std::string& host, std::uint16_t port, std::size_t largest_body)
    : listener_(std::make_unique<Listener>(host, port)) {
  listener_->server_state.largest_body = largest_body;
}

HttpsServer::~HttpsServer() { stop(); }

std::uint16_t HttpsServer::port() const { return listener_->acceptor.port(); }

void HttpsServer::show(const Credentials& credentials, const TlsSettings& settings,
                       const std::string& client_authority) try {
  auto tls = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_server);
  restrict_to(settings, tls->native_handle());
  tls->use_certificate_chain(asio::buffer(credentials.certificate));
  tls->use_private_key(asio::buffer(credentials.key), asio::ssl::context::pem);
  if (!client_authority.empty()) {
    // The handshake accepts any client. `client_name` is set only for a certificate from this authority.
    tls->add_certificate_authority(asio::buffer(client_authority));
    SSL_CTX_set_verify(tls->native_handle(), SSL_VERIFY_PEER, [](int, X509_STORE_CTX*) { return 1; });
    SSL_CTX_set_session_cache_mode(tls->native_handle(), SSL_SESS_CACHE_OFF);
    SSL_CTX_set_options(tls->native_handle(), SSL_OP_NO_TICKET);
    SSL_CTX_set_num_tickets(tls->native_handle(), 0);
  }
  listener_->server_state.tls = std::move(tls);
} catch (const boost::system::system_error& error) {
  throw BadInput(fmt::format("the server's certificate or key cannot be used: {}", error.what()));
}

void HttpsServer::start(const std::string& token, std::function<void(Call)> handle) {
  auto& server_state = listener_->server_state;
  server_state.token = token;
  server_state.handle = std::move(handle);
  listener_->acceptor.start([&server_state](Tcp::socket socket) {
    std::make_shared<Connection>(std::move(socket), server_state)->start();
  });
  listener_->thread = std::thread([this] { listener_->context.run(); });
}

void HttpsServer::stop_keeping_connections() { listener_->server_state.keeps_connections = false; }

void HttpsServer::stop() {
  listener_->context.stop();
  if (listener_->thread.joinable()) listener_->thread.join();
  listener_->server_state.handle = nullptr;
}

}  // namespace oncue
