#include "net/acceptor.hpp"

#include <boost/asio/ip/v6_only.hpp>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"

namespace oncue {
namespace {

using Tcp = boost::asio::ip::tcp;

Tcp::acceptor bound_to(boost::asio::io_context& context, const Tcp::endpoint& endpoint) {
  if (endpoint.address() != boost::asio::ip::address_v6::any()) return {context, endpoint};
  Tcp::acceptor acceptor(context);
  if (boost::system::error_code no_ipv6; acceptor.open(Tcp::v6(), no_ipv6))
    return {context, {Tcp::v4(), endpoint.port()}};
  // The default of this option depends on the host's net.ipv6.bindv6only.
  acceptor.set_option(boost::asio::ip::v6_only(false));
  acceptor.set_option(Tcp::acceptor::reuse_address(true));
  acceptor.bind(endpoint);
  acceptor.listen();
  return acceptor;
}

}  // namespace

Acceptor::Acceptor(boost::asio::io_context& context, const std::string& host, std::uint16_t port)
    : acceptor_(context), pause_(context) {
  try {
    const auto found = Tcp::resolver(context).resolve(host, std::to_string(port), Tcp::resolver::passive);
    acceptor_ = bound_to(context, found.begin()->endpoint());
  } catch (const boost::system::system_error& error) {
    throw BadInput(fmt::format("cannot listen on port {} of {}: {}; choose another address or port", port, host,
                               error.code().message()));
  }
}

void Acceptor::start(std::function<void(Socket)> take) {
  take_ = std::move(take);
  accept();
}

void Acceptor::accept() {
  acceptor_.async_accept([this](boost::system::error_code error, Socket socket) {
    if (error) {
      // Most likely there are no file handles left, and trying again at once would spin.
      pause_.expires_after(std::chrono::milliseconds(100));
      return pause_.async_wait([this](boost::system::error_code) { accept(); });
    }
    take_(std::move(socket));
    accept();
  });
}

}  // namespace oncue
