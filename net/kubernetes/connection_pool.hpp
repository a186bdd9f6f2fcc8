#pragma once

#include "net/kubernetes/api_client.hpp"
#include "net/kubernetes/client_credentials.hpp"
#include "net/kubernetes/curl_multi.hpp"

namespace oncue {

/// What came of sending a request once.
struct Reply {
  HttpResponse response;
  std::optional<Seconds> retry_after;
  /// The code is `no_answer` because the connection was closed or reset.
  bool interrupted = false;
};

/// Connections to one API server, with one client certificate. It must be owned by a `shared_ptr`, and keeps
/// itself alive until its requests have ended. So a pool can be replaced without ending the watches in it.
class ConnectionPool : public std::enable_shared_from_this<ConnectionPool> {
 public:
  /// Throws BadInput if a certificate or the key cannot be read.
  static void check_certificates(const ClusterAccess& access, const ClientCredentials& credentials);

  ConnectionPool(boost::asio::io_context& context, ClusterAccess access, const ClientCredentials& credentials);
  ConnectionPool(const ConnectionPool&) = delete;
  ConnectionPool& operator=(const ConnectionPool&) = delete;
  ~ConnectionPool();

  /// Sends a write at most once. A read is sent again if its kept connection turns out to be closed. `call`
  /// must stay valid until `on_reply` has run, and its `on_answer` is not used.
  void send(const ApiCall& call, const std::string& token, std::function<void(Reply)> on_reply);

 private:
  struct Transfer;

  void set_route(Transfer& transfer) const;
  void set_tls(const Transfer& transfer);
  void watch_silence(const std::shared_ptr<Transfer>& transfer);
  void take_progress(const CurlMulti::Finished& finished);
  void pass_lines(Transfer& transfer);
  Reply reply_to(Transfer& transfer, CURLcode result) const;
  Reply failure(const std::string& problem) const;
  void end(CURL* handle, Reply reply);

  boost::asio::io_context& context_;
  ClusterAccess access_;
  std::string certificate_;
  std::string key_;
  std::shared_ptr<CurlMulti> multi_;
  std::map<CURL*, std::shared_ptr<Transfer>> transfers_;
  /// The watches that have received something since `take_progress` last ran.
  std::vector<CURL*> with_news_;
};

}  // namespace oncue
