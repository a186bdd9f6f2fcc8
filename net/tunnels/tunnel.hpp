#pragma once

#include <array>
#include <functional>
#include <memory>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>

#include "net/credentials.hpp"

namespace oncue {

/// A TLS context that presents the certificate, and requires one from the same authority. Throws BadInput.
boost::asio::ssl::context mutual_tls(const Credentials& credentials);

/// One connection between two oncue processes: a TLS handshake, a line of greeting each way, and then bytes
/// that it only relays. All but the constructor must run on the socket's thread.
class Tunnel : public std::enable_shared_from_this<Tunnel> {
 public:
  using Error = boost::system::error_code;
  using Socket = boost::asio::ip::tcp::socket;

  Tunnel(Socket socket, boost::asio::ssl::context& tls);

  Socket& socket() { return stream_.next_layer(); }
  /// From now on the tunnel closes after `longest_silence` without input. Before `carry`, input does not reset
  /// the timer, so the whole greeting must fit in that time.
  void close_on_silence();
  void shake_hands(boost::asio::ssl::stream_base::handshake_type side, std::function<void(Error)> then);
  void read_line(std::function<void(Error, std::string)> then);
  void write_line(const std::string& line, std::function<void(Error)> then);
  /// Starts relaying. Returns a local socket, owned by the caller, that carries the peer's bytes in plain text.
  /// Negative if no socket could be created.
  int carry();
  void close();

 private:
  void watch();
  void pump_inward(boost::asio::const_buffer bytes);
  void pump_outward();

  boost::asio::ssl::stream<Socket> stream_;
  boost::asio::local::stream_protocol::socket inner_;
  boost::asio::steady_timer watchdog_;
  std::chrono::steady_clock::time_point last_heard_;
  std::string unread_;
  std::string line_;
  std::vector<char> inward_;
  std::vector<char> outward_;
};

}  // namespace oncue
