#include "net/tunnels/tunnel.hpp"

#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "net/tunnels/peers.hpp"

namespace oncue {
namespace {

namespace asio = boost::asio;

constexpr std::size_t longest_line = 4096;
constexpr std::size_t buffer_size = std::size_t{64} << 10U;

}  // namespace

asio::ssl::context mutual_tls(const Credentials& credentials) {
  asio::ssl::context tls(asio::ssl::context::tlsv13);
  const auto load = [](const char* what, const std::string& text, auto use) {
    if (text.empty()) throw BadInput(fmt::format("the {} is missing", what));
    try {
      use(asio::buffer(text));
    } catch (const boost::system::system_error& error) {
      throw BadInput(fmt::format("the {} cannot be used: {}", what, error.code().message()));
    }
  };
  load("authority's certificate", credentials.authority,
       [&](auto text) { tls.add_certificate_authority(text); });
  load("certificate", credentials.certificate, [&](auto text) { tls.use_certificate_chain(text); });
  load("key", credentials.key, [&](auto text) { tls.use_private_key(text, asio::ssl::context::pem); });
  tls.set_verify_mode(asio::ssl::verify_peer | asio::ssl::verify_fail_if_no_peer_cert);
  SSL_CTX_set_session_cache_mode(tls.native_handle(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(tls.native_handle(), 0);
  return tls;
}

Tunnel::Tunnel(Socket socket, asio::ssl::context& tls)
    : stream_(std::move(socket), tls), inner_(stream_.get_executor()), watchdog_(stream_.get_executor()) {}

void Tunnel::close_on_silence() {
  last_heard_ = std::chrono::steady_clock::now();
  watch();
}

void Tunnel::watch() {
  watchdog_.expires_at(last_heard_ + longest_silence);
  watchdog_.async_wait([weak = weak_from_this(), heard = last_heard_](Error error) {
    const auto self = weak.lock();
    if (!self || error) return;
    if (self->last_heard_ == heard) return self->close();
    self->watch();
  });
}

void Tunnel::shake_hands(asio::ssl::stream_base::handshake_type side, std::function<void(Error)> then) {
  Error ignored;
  (void)socket().set_option(asio::ip::tcp::no_delay(true), ignored);
  stream_.async_handshake(side,
                          [self = shared_from_this(), then = std::move(then)](Error error) { then(error); });
}

void Tunnel::read_line(std::function<void(Error, std::string)> then) {
  asio::async_read_until(stream_, asio::dynamic_buffer(unread_, longest_line), '\n',
                         [self = shared_from_this(), then = std::move(then)](Error error, std::size_t length) {
                           auto line = self->unread_.substr(0, length);
                           self->unread_.erase(0, length);
                           then(error, std::move(line));
                         });
}

void Tunnel::write_line(const std::string& line, std::function<void(Error)> then) {
  line_ = line + '\n';
  asio::async_write(
      stream_, asio::buffer(line_),
      [self = shared_from_this(), then = std::move(then)](Error error, std::size_t) { then(error); });
}

int Tunnel::carry() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return -1;
  inner_.assign({}, ends[0]);
  inward_.resize(buffer_size);
  outward_.resize(buffer_size);
  last_heard_ = std::chrono::steady_clock::now();
  pump_inward(asio::buffer(unread_));
  pump_outward();
  return ends[1];
}

void Tunnel::pump_inward(asio::const_buffer bytes) {
  asio::async_write(inner_, bytes, [self = shared_from_this()](Error unwritten, std::size_t) {
    if (unwritten) return self->close();
    self->stream_.async_read_some(asio::buffer(self->inward_), [self](Error error, std::size_t length) {
      if (error) return self->close();
      self->last_heard_ = std::chrono::steady_clock::now();
      self->pump_inward(asio::buffer(self->inward_, length));
    });
  });
}

void Tunnel::pump_outward() {
  inner_.async_read_some(asio::buffer(outward_), [self = shared_from_this()](Error unread, std::size_t length) {
    if (unread) return self->close();
    asio::async_write(self->stream_, asio::buffer(self->outward_, length), [self](Error error, std::size_t) {
      if (error) return self->close();
      self->pump_outward();
    });
  });
}

void Tunnel::close() {
  Error ignored;
  (void)socket().close(ignored);
  (void)inner_.close(ignored);
  watchdog_.cancel();
}

}  // namespace oncue
