#include "net/acceptor.hpp"

#include <fmt/core.h>

#include "core/common/bad_input.hpp"

namespace oncue {

using Tcp = boost::asio::ip::tcp;

Acceptor::Acceptor(boost::asio::io_context& context, const std::string& host, std::uint16_t port)
    : acceptor_(context), pause_(context) {
  try {
    const auto found = Tcp::resolver(context).resolve(host, std::to_string(port), Tcp::resolver::passive);
    acceptor_ = Tcp::acceptor(context, found.begin()->endpoint());
  } catch (const boost::system::system_error& error) {
    throw BadInput(fmt::format("cannot listen on {}:{}: {}; choose another address or port", host, port,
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
