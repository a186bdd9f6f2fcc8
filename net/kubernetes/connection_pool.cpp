#include "net/kubernetes/connection_pool.hpp"

#include <array>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ssl/context.hpp>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "net/kubernetes/request_headers.hpp"

namespace oncue {
namespace {

constexpr std::size_t largest_answer = std::size_t{1} << 30U;
constexpr Seconds connect_limit{10};
/// Shorter than any server or proxy keeps an idle connection, so that a write seldom meets a dead one.
constexpr Seconds idle_limit{30};

using CurlList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

CurlList curl_list(const std::vector<std::string>& items) {
  curl_slist* list = nullptr;
  for (const auto& item : items) list = curl_slist_append(list, item.c_str());
  return {list, curl_slist_free_all};
}

/// Cuts the whole lines off the front of `text`.
std::vector<std::string> take_lines(std::string& text) {
  std::vector<std::string> lines;
  std::size_t start = 0;
  for (auto end = text.find('\n'); end != std::string::npos; end = text.find('\n', start = end + 1)) {
    if (end > start) lines.push_back(text.substr(start, end - start));
  }
  text.erase(0, start);
  return lines;
}

}  // namespace

struct ConnectionPool::Transfer {
  using Clock = std::chrono::steady_clock;

  ConnectionPool& pool;
  const ApiCall& call;
  std::function<void(Reply)> on_reply;
  boost::asio::steady_timer silence;
  Clock::time_point heard = Clock::now();
  bool sent = false;
  std::string body;
  /// Set by a callback that aborts the transfer.
  std::optional<Reply> verdict;
  std::array<char, CURL_ERROR_SIZE> error{};
  CurlList headers = curl_list({});
  CurlList connect_to = curl_list({});
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle{curl_easy_init(), curl_easy_cleanup};

  template <class Value>
  void set(CURLoption option, Value value) const {
    curl_easy_setopt(handle.get(), option, value);
  }

  /// `pem` must outlive the transfer.
  void set_pem(CURLoption option, std::string& pem) const {
    curl_blob blob{pem.data(), pem.size(), CURL_BLOB_NOCOPY};
    if (!pem.empty()) set(option, &blob);
  }

  int number(CURLINFO which) const {
    long value = 0;
    curl_easy_getinfo(handle.get(), which, &value);
    return static_cast<int>(value);
  }

  /// libcurl calls this when it has a connection, and again if it wants to resend the request because a kept
  /// connection died. The server may have acted on a write before that.
  static int before_sending(void* self, char* /*server*/, char* /*client*/, int /*server_port*/,
                            int /*client_port*/) {
    auto& transfer = *static_cast<Transfer*>(self);
    transfer.heard = Clock::now();
    if (std::exchange(transfer.sent, true) && transfer.call.request.method != "GET") {
      transfer.verdict = transfer.pool.failure("the connection was closed before the answer came");
    } else if (transfer.call.is_withdrawn()) {
      transfer.verdict = Reply{withdrawal()};
    }
    return transfer.verdict ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
  }

  static std::size_t take_header(char* /*data*/, std::size_t /*one*/, std::size_t size, void* self) {
    static_cast<Transfer*>(self)->heard = Clock::now();
    return size;
  }

  static std::size_t take_body(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    transfer.heard = Clock::now();
    if (transfer.body.size() + size > largest_answer) {
      transfer.verdict = transfer.pool.failure("the answer is larger than 1 GiB");
      return 0;
    }
    transfer.body.append(data, size);
    if (transfer.call.on_lines && transfer.number(CURLINFO_RESPONSE_CODE) == 200)
      transfer.pool.with_news_.push_back(transfer.handle.get());
    return size;
  }

  bool proxy_refused() const { return number(CURLINFO_HTTP_CONNECTCODE) >= 300; }

  bool was_interrupted(CURLcode result) const {
    return !proxy_refused() && contains(std::array{CURLE_SEND_ERROR, CURLE_RECV_ERROR, CURLE_GOT_NOTHING,
                                                   CURLE_PARTIAL_FILE, CURLE_HTTP2, CURLE_HTTP2_STREAM},
                                        result);
  }

  /// Callers log a problem only when its text changes, so this avoids libcurl's messages that hold a duration
  /// or a stream's number.
  std::string describe(CURLcode result) const {
    if (proxy_refused()) return fmt::format("the proxy answered {}", number(CURLINFO_HTTP_CONNECTCODE));
    if (const auto cause = number(CURLINFO_OS_ERRNO); cause != 0 && result == CURLE_COULDNT_CONNECT)
      return std::generic_category().message(cause);
    const bool varies = contains(
        std::array{CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT, CURLE_HTTP2_STREAM, CURLE_PARTIAL_FILE},
        result);
    return varies || error.front() == 0 ? curl_easy_strerror(result) : error.data();
  }
};

void ConnectionPool::check_certificates(const ClusterAccess& access, const ClientCredentials& credentials) try {
  using boost::asio::buffer;
  boost::asio::ssl::context tls(boost::asio::ssl::context::tls_client);
  if (!access.authority.empty()) tls.add_certificate_authority(buffer(access.authority));
  if (credentials.certificate.empty()) return;
  tls.use_certificate_chain(buffer(credentials.certificate));
  tls.use_private_key(buffer(credentials.key), boost::asio::ssl::context::pem);
} catch (const boost::system::system_error& error) {
  throw BadInput(fmt::format("a certificate or key for {} cannot be used: {}", access.url, error.what()));
}

ConnectionPool::ConnectionPool(boost::asio::io_context& context, ClusterAccess access,
                               const ClientCredentials& credentials)
    : context_(context),
      access_(std::move(access)),
      certificate_(credentials.certificate),
      key_(credentials.key),
      multi_(std::make_shared<CurlMulti>(
          context, [this](const CurlMulti::Finished& finished) { take_progress(finished); })) {}

ConnectionPool::~ConnectionPool() {
  for (const auto& [handle, transfer] : transfers_) multi_->remove(handle);
}

void ConnectionPool::send(const ApiCall& call, const std::string& token, std::function<void(Reply)> on_reply) {
  const auto transfer =
      std::make_shared<Transfer>(*this, call, std::move(on_reply), boost::asio::steady_timer(context_));
  const auto& request = call.request;
  auto headers = common_headers(access_, token);
  if (request.method != "GET") {
    headers.push_back(request.body.empty() ? "Content-Type:" : "Content-Type: " + request.content_type);
    transfer->set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
    transfer->set(CURLOPT_POSTFIELDS, request.body.data());
    transfer->set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
  }
  transfer->headers = curl_list(headers);
  transfer->set(CURLOPT_HTTPHEADER, transfer->headers.get());
  set_route(*transfer);
  set_tls(*transfer);
  transfer->set(CURLOPT_ERRORBUFFER, transfer->error.data());
  transfer->set(CURLOPT_PREREQFUNCTION, &Transfer::before_sending);
  transfer->set(CURLOPT_HEADERFUNCTION, &Transfer::take_header);
  transfer->set(CURLOPT_WRITEFUNCTION, &Transfer::take_body);
  for (const auto option : {CURLOPT_PREREQDATA, CURLOPT_HEADERDATA, CURLOPT_WRITEDATA})
    transfer->set(option, transfer.get());
  transfers_[transfer->handle.get()] = transfer;
  multi_->add(transfer->handle.get());
  watch_silence(transfer);
}

void ConnectionPool::set_route(Transfer& transfer) const {
  // libcurl verifies the name in the URL. So that is `server_name`, and the connection is diverted to `host`.
  const auto url = "https://" + host_and_port(access_.server_name, access_.port) + access_.path_prefix +
                   transfer.call.request.target;
  transfer.set(CURLOPT_URL, url.c_str());
  transfer.set(CURLOPT_PATH_AS_IS, 1L);
  if (access_.server_name != access_.host) {
    transfer.connect_to = curl_list({"::" + host_and_port(access_.host, access_.port)});
    transfer.set(CURLOPT_CONNECT_TO, transfer.connect_to.get());
  }
  // Empty values keep libcurl from reading the environment by its own rules.
  transfer.set(CURLOPT_PROXY, access_.proxy.c_str());
  transfer.set(CURLOPT_NOPROXY, "");
  transfer.set(CURLOPT_HTTP_VERSION, long{access_.http2 ? CURL_HTTP_VERSION_2TLS : CURL_HTTP_VERSION_1_1});
  transfer.set(CURLOPT_PIPEWAIT, long{access_.http2});
  transfer.set(CURLOPT_CONNECTTIMEOUT, long{connect_limit.count()});
  transfer.set(CURLOPT_MAXAGE_CONN, long{idle_limit.count()});
  transfer.set(CURLOPT_BUFFERSIZE, 65536L);
  transfer.set(CURLOPT_NOSIGNAL, 1L);
  // Otherwise giving up on a request would block the thread until its name lookup has ended.
  transfer.set(CURLOPT_QUICK_EXIT, 1L);
}

void ConnectionPool::set_tls(const Transfer& transfer) {
  transfer.set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
  transfer.set_pem(CURLOPT_SSLCERT_BLOB, certificate_);
  transfer.set_pem(CURLOPT_SSLKEY_BLOB, key_);
  if (access_.skip_verification) {
    for (const auto option : {CURLOPT_SSL_VERIFYPEER, CURLOPT_SSL_VERIFYHOST, CURLOPT_PROXY_SSL_VERIFYPEER,
                              CURLOPT_PROXY_SSL_VERIFYHOST})
      transfer.set(option, 0L);
  }
  for (const auto& [option, path] : {std::pair{CURLOPT_CAINFO, access_.system_authority_file.c_str()},
                                     {CURLOPT_PROXY_CAINFO, access_.system_authority_file.c_str()},
                                     {CURLOPT_CAPATH, access_.system_authority_folder.c_str()},
                                     {CURLOPT_PROXY_CAPATH, access_.system_authority_folder.c_str()}}) {
    if (*path != 0) transfer.set(option, path);
  }
  if (access_.authority.empty()) return;
  transfer.set_pem(CURLOPT_CAINFO_BLOB, access_.authority);
  transfer.set_pem(CURLOPT_PROXY_CAINFO_BLOB, access_.authority);
  // libcurl would trust the system's authorities as well.
  for (const auto option : {CURLOPT_CAINFO, CURLOPT_CAPATH}) transfer.set(option, nullptr);
}

void ConnectionPool::watch_silence(const std::shared_ptr<Transfer>& transfer) {
  transfer->silence.expires_at(transfer->heard + transfer->call.patience);
  transfer->silence.async_wait(
      [this, self = shared_from_this(), weak = std::weak_ptr(transfer)](boost::system::error_code) {
        const auto open = weak.lock();
        if (!open) return;
        if (Transfer::Clock::now() < open->heard + open->call.patience) return watch_silence(open);
        end(open->handle.get(), failure("the server did not answer in time"));
      });
}

void ConnectionPool::take_progress(const CurlMulti::Finished& finished) {
  const auto self = shared_from_this();
  // These are held first, since a callback may start a transfer whose handle has the address of an ended one.
  std::vector<std::pair<std::shared_ptr<Transfer>, CURLcode>> ended;
  for (const auto& [handle, result] : finished) ended.emplace_back(transfers_.at(handle), result);
  std::vector<std::shared_ptr<Transfer>> watches;
  for (auto* handle : std::exchange(with_news_, {})) {
    if (const auto* watch = lookup(transfers_, handle); watch && !contains(watches, *watch))
      watches.push_back(*watch);
  }
  for (const auto& watch : watches) pass_lines(*watch);
  for (const auto& [transfer, result] : ended) end(transfer->handle.get(), reply_to(*transfer, result));
}

void ConnectionPool::pass_lines(Transfer& transfer) {
  std::optional<Reply> reply;
  try {
    if (auto lines = take_lines(transfer.body); !lines.empty() && !transfer.call.on_lines(std::move(lines)))
      reply = Reply{};
  } catch (const std::exception& error) {
    reply = Reply{{no_answer, error.what()}};
  }
  if (reply) end(transfer.handle.get(), std::move(*reply));
}

Reply ConnectionPool::reply_to(Transfer& transfer, CURLcode result) const {
  if (transfer.verdict) return *transfer.verdict;
  if (result != CURLE_OK) {
    auto reply = failure(transfer.describe(result));
    reply.interrupted = transfer.was_interrupted(result);
    return reply;
  }
  Reply reply{{transfer.number(CURLINFO_RESPONSE_CODE), std::move(transfer.body)}};
  if (curl_header* header = nullptr;
      curl_easy_header(transfer.handle.get(), "Retry-After", 0, CURLH_HEADER, -1, &header) == CURLHE_OK) {
    if (const auto seconds = parse_integer(header->value)) reply.retry_after = Seconds(*seconds);
  }
  return reply;
}

Reply ConnectionPool::failure(const std::string& problem) const {
  // What comes before the @ is a user and a password.
  const auto proxy = access_.proxy.substr(access_.proxy.find_last_of("@/") + 1);
  return {{no_answer,
           fmt::format("{}{}: {}", access_.url, proxy.empty() ? "" : " through the proxy " + proxy, problem)}};
}

/// Does nothing if the transfer has already ended.
void ConnectionPool::end(CURL* handle, Reply reply) {
  const auto entry = transfers_.extract(handle);
  if (!entry) return;
  multi_->remove(handle);
  entry.mapped()->on_reply(std::move(reply));
}

}  // namespace oncue
