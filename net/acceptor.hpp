#pragma once

#include <functional>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

namespace oncue {

/// A listening port.
class Acceptor {
 public:
  using Socket = boost::asio::ip::tcp::socket;

  /// Binds the port at once, or any free one if `port` is 0. Throws BadInput if it cannot. The host `::` takes
  /// both IPv6 and IPv4, or IPv4 alone if the kernel has no IPv6.
  Acceptor(boost::asio::io_context& context, const std::string& host, std::uint16_t port);

  std::uint16_t port() const { return acceptor_.local_endpoint().port(); }
  void start(std::function<void(Socket)> take);

 private:
  void accept();

  boost::asio::ip::tcp::acceptor acceptor_;
  boost::asio::steady_timer pause_;
  std::function<void(Socket)> take_;
};

}  // namespace oncue
