#pragma once

#include <functional>
#include <map>
#include <memory>

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <curl/curl.h>

namespace oncue {

/// Runs a libcurl multi handle on an `io_context`, and so on that context's one thread. It must be owned by a
/// `shared_ptr`, and every transfer must be removed before it is destroyed.
class CurlMulti : public std::enable_shared_from_this<CurlMulti> {
 public:
  using Finished = std::vector<std::pair<CURL*, CURLcode>>;

  /// `on_progress` is called each time libcurl has run, outside its callbacks, with the transfers that ended.
  CurlMulti(boost::asio::io_context& context, std::function<void(const Finished&)> on_progress);
  CurlMulti(const CurlMulti&) = delete;
  CurlMulti& operator=(const CurlMulti&) = delete;
  ~CurlMulti();

  void add(CURL* transfer) { curl_multi_add_handle(handle_, transfer); }
  void remove(CURL* transfer) { curl_multi_remove_handle(handle_, transfer); }

 private:
  struct Socket;

  void watch(curl_socket_t descriptor, int wanted);
  void wait_for(const std::shared_ptr<Socket>& socket, int event);
  void set_timer(long milliseconds);
  void run(curl_socket_t descriptor, int event);

  boost::asio::io_context& context_;
  std::function<void(const Finished&)> on_progress_;
  boost::asio::steady_timer timer_;
  std::map<curl_socket_t, std::shared_ptr<Socket>> sockets_;
  CURLM* handle_;
};

}  // namespace oncue
