#include "net/server/connection.hpp"

#include <fmt/core.h>

#include "core/common/base64.hpp"

namespace oncue::server {
namespace {

constexpr std::size_t largest_watch_backlog = 32U << 20U;
/// While the unsent bytes of all watches together exceed this, each watch may have only `little_backlog`.
constexpr std::size_t largest_total_backlog = 256U << 20U;
constexpr std::size_t little_backlog = 256U << 10U;
constexpr std::size_t most_warnings = 50;

std::string warning_header(const std::string& text) {
  std::string header = "299 - \"";
  for (const char symbol : text.substr(0, 500)) {
    if (symbol == '"' || symbol == '\\') header += '\\';
    header += symbol >= ' ' && symbol <= '~' ? symbol : '?';
  }
  return header + '"';
}

}  // namespace

bool ServerState::admits(std::string_view method, std::string_view target, const std::string& given) const {
  return token.empty() || (method == "GET" && is_health_route(target.substr(0, target.find('?')))) ||
         (given.size() == token.size() && CRYPTO_memcmp(given.data(), token.data(), token.size()) == 0);
}

HttpResponse ServerState::body_too_large() const {
  return failure(413, "RequestEntityTooLarge",
                 fmt::format("the body is larger than {} MiB", largest_body >> 20U));
}

/// Basic authentication is accepted only for GETs of the dashboard. A browser resends its password on any
/// request, even one that another site triggered, so the password must not authorise changes.
std::string token_in(std::string_view authorization, std::string_view method, std::string_view target) {
  if (authorization.starts_with("Bearer ")) return std::string(authorization.substr(7));
  if (!authorization.starts_with("Basic ") || method != "GET" || !is_below(target, dashboard_path)) return {};
  const auto pair = from_base64(std::string(authorization.substr(6))).value_or("");
  return pair.substr(pair.find(':') + 1);
}

HttpResponse headers_too_large() { return failure(431, "BadRequest", "the headers are larger than 32 KiB"); }

std::vector<std::pair<std::string, std::string>> headers_of(const HttpResponse& response) {
  std::vector<std::pair<std::string, std::string>> headers{
      {"Content-Type", response.content_type},
      {"Content-Length", std::to_string(response.body.size())},
      {"X-Content-Type-Options", "nosniff"}};
  headers.insert(headers.end(), response.headers.begin(), response.headers.end());
  for (std::size_t index = 0; index < std::min(response.warnings.size(), most_warnings); ++index)
    headers.emplace_back("Warning", warning_header(response.warnings[index]));
  return headers;
}

bool Backlog::add(std::size_t bytes) {
  const bool crowded = total_.fetch_add(bytes) > largest_total_backlog;
  const auto before = own_.fetch_add(bytes);
  return before <= largest_watch_backlog && (!crowded || before + bytes <= little_backlog);
}

void Backlog::remove(std::size_t bytes) {
  own_ -= bytes;
  total_ -= bytes;
}

Connection::Connection(boost::asio::ip::tcp::socket socket, ServerState& server_state)
    : stream(std::move(socket), *server_state.tls.load()),
      server(server_state),
      deadline_(stream.get_executor()) {}

void Connection::start() {
  registration_.emplace(server.limiter, weak_from_this());
  if (const auto surplus = server.limiter.surplus()) surplus->close();
  Error ignored;
  (void)stream.next_layer().set_option(boost::asio::ip::tcp::no_delay(true), ignored);
  close_after(handshake_limit);
  stream.async_handshake(boost::asio::ssl::stream_base::server, [self = shared_from_this()](Error error) {
    if (error) return;
    const unsigned char* protocol = nullptr;
    unsigned length = 0;
    SSL_get0_alpn_selected(self->stream.native_handle(), &protocol, &length);
    const bool is_http2 = std::string_view(reinterpret_cast<const char*>(protocol), length) == "h2";
    (is_http2 ? serve_http2 : serve_http1)(self);
  });
}

void Connection::close() {
  registration_->become(State::Closed);
  Error ignored;
  (void)stream.next_layer().close(ignored);
}

void Connection::close_after(Duration span) {
  deadline_.expires_after(span);
  deadline_.async_wait([weak = weak_from_this()](Error error) {
    if (const auto self = weak.lock(); self && !error) self->close();
  });
}

void Connection::become_busy() {
  deadline_.cancel();
  registration_->become(State::Busy);
}

void Connection::become_idle(Duration close_after_span) {
  registration_->become(State::Idle);
  close_after(close_after_span);
}

std::optional<std::string> Connection::client_name() {
  const auto* certificate = SSL_get0_peer_certificate(stream.native_handle());
  if (!certificate || SSL_get_verify_result(stream.native_handle()) != X509_V_OK) return std::nullopt;
  std::array<char, 256> name{};
  X509_NAME_get_text_by_NID(X509_get_subject_name(certificate), NID_commonName, name.data(), name.size());
  return name.data();
}

}  // namespace oncue::server
