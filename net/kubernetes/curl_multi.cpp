#include "net/kubernetes/curl_multi.hpp"

#include <boost/asio/io_context.hpp>

namespace oncue {

/// A socket that libcurl owns. `wanted` and `awaited` are sets of CURL_POLL_IN and CURL_POLL_OUT.
struct CurlMulti::Socket {
  boost::asio::posix::stream_descriptor stream;
  unsigned wanted = 0;
  unsigned awaited = 0;

  Socket(boost::asio::io_context& context, curl_socket_t descriptor) : stream(context, descriptor) {}
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() { stream.release(); }
};

CurlMulti::CurlMulti(boost::asio::io_context& context, std::function<void(const Finished&)> on_progress)
    : context_(context), on_progress_(std::move(on_progress)), timer_(context) {
  [[maybe_unused]] static const auto initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  handle_ = curl_multi_init();
  // By default libcurl closes idle connections as soon as few transfers are left, so each burst would
  // reconnect.
  curl_multi_setopt(handle_, CURLMOPT_MAXCONNECTS, 256L);
  curl_multi_setopt(handle_, CURLMOPT_SOCKETDATA, this);
  curl_multi_setopt(
      handle_, CURLMOPT_SOCKETFUNCTION, +[](CURL*, curl_socket_t descriptor, int wanted, void* self, void*) {
        static_cast<CurlMulti*>(self)->watch(descriptor, wanted);
        return 0;
      });
  curl_multi_setopt(handle_, CURLMOPT_TIMERDATA, this);
  curl_multi_setopt(
      handle_, CURLMOPT_TIMERFUNCTION, +[](CURLM*, long milliseconds, void* self) {
        static_cast<CurlMulti*>(self)->set_timer(milliseconds);
        return 0;
      });
}

CurlMulti::~CurlMulti() {
  sockets_.clear();
  curl_multi_cleanup(handle_);
}

void CurlMulti::watch(curl_socket_t descriptor, int wanted) {
  if (wanted == CURL_POLL_REMOVE) {
    sockets_.erase(descriptor);
    return;
  }
  auto& socket = sockets_[descriptor];
  if (!socket) socket = std::make_shared<Socket>(context_, descriptor);
  socket->wanted = static_cast<unsigned>(wanted);
  for (const int event : {CURL_POLL_IN, CURL_POLL_OUT}) wait_for(socket, event);
}

void CurlMulti::wait_for(const std::shared_ptr<Socket>& socket, int event) {
  const auto bit = static_cast<unsigned>(event);
  if (!(socket->wanted & bit) || (socket->awaited & bit)) return;
  socket->awaited |= bit;
  using Stream = boost::asio::posix::stream_descriptor;
  socket->stream.async_wait(event == CURL_POLL_IN ? Stream::wait_read : Stream::wait_write,
                            [this, weak = std::weak_ptr(socket), descriptor = socket->stream.native_handle(),
                             event, bit](boost::system::error_code) {
                              if (weak.expired()) return;
                              const auto self = shared_from_this();
                              // No reference to the socket is held meanwhile: libcurl may close it, and reuse
                              // its number.
                              weak.lock()->awaited &= ~bit;
                              run(descriptor, event == CURL_POLL_IN ? CURL_CSELECT_IN : CURL_CSELECT_OUT);
                              if (const auto still_open = weak.lock()) wait_for(still_open, event);
                            });
}

void CurlMulti::set_timer(long milliseconds) {
  timer_.cancel();
  if (milliseconds < 0) return;
  timer_.expires_after(std::chrono::milliseconds(milliseconds));
  timer_.async_wait([weak = weak_from_this()](boost::system::error_code cancelled) {
    if (const auto self = weak.lock(); self && !cancelled) self->run(CURL_SOCKET_TIMEOUT, 0);
  });
}

void CurlMulti::run(curl_socket_t descriptor, int event) {
  int count = 0;
  curl_multi_socket_action(handle_, descriptor, event, &count);
  Finished finished;
  while (const auto* message = curl_multi_info_read(handle_, &count))
    finished.emplace_back(message->easy_handle, message->data.result);
  on_progress_(finished);
}

}  // namespace oncue
