#include "net/https_server.hpp"

#include <thread>
#include <utility>

#include <fmt/core.h>
#include <nghttp2/nghttp2.h>
#include <sys/resource.h>

#include "core/common/lookup.hpp"
#include "core/schema/json.hpp"
#include "net/acceptor.hpp"
#include "net/server/connection.hpp"

namespace oncue {
namespace {

namespace asio = boost::asio;

/// The limit is high because a client without HTTP/2 opens a connection for each request in
/// flight, which may be thousands. It is lower if the process may not open that many files.
std::size_t most_connections() {
  constexpr rlim_t wanted = 8000;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, 4 * wanted));
  setrlimit(RLIMIT_NOFILE, &files);
  return std::min(wanted, files.rlim_cur * 3 / 4);
}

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

int choose_protocol(SSL* /*tls*/, const unsigned char** chosen, unsigned char* chosen_size,
                    const unsigned char* offered, unsigned offered_size, void* /*data*/) {
  const auto found =
      nghttp2_select_next_protocol(const_cast<unsigned char**>(chosen), chosen_size, offered, offered_size);
  return found < 0 ? SSL_TLSEXT_ERR_NOACK : SSL_TLSEXT_ERR_OK;
}

}  // namespace

class HttpsServer::Listener {
 public:
  Listener(const std::string& host, std::uint16_t port) : acceptor(context, host, port) {}

  server::ServerState server_state{most_connections()};
  bool offers_http2 = false;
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

void HttpsServer::offer_http2() { listener_->offers_http2 = true; }

void HttpsServer::show(const Credentials& credentials, const TlsSettings& settings,
                       const std::string& client_authority) try {
  auto tls = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_server);
  restrict_to(settings, tls->native_handle());
  if (listener_->offers_http2) SSL_CTX_set_alpn_select_cb(tls->native_handle(), choose_protocol, nullptr);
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
  listener_->acceptor.start([&server_state](asio::ip::tcp::socket socket) {
    std::make_shared<server::Connection>(std::move(socket), server_state)->start();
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
