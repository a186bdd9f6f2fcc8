#include "net/kubernetes/api_client.hpp"

#include <deque>
#include <future>
#include <thread>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/ssl.hpp>
#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/schema/json.hpp"
#include "net/kubernetes/client_credentials.hpp"

namespace oncue {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::awaitable;
using asio::use_awaitable;
using Clock = std::chrono::steady_clock;

constexpr int most_in_flight = 32;
constexpr Duration lull{5};
constexpr Duration longest_wait_for_lull{500};
constexpr int most_repeats = 10;
constexpr std::size_t largest_answer = std::size_t{1} << 30U;
constexpr Seconds connect_limit{10};
/// Shorter than any server or proxy keeps an idle connection, so that a write seldom meets a dead one.
constexpr Seconds idle_limit{30};

std::shared_ptr<asio::ssl::context> tls_for(const ClusterAccess& access,
                                            const ClientCredentials& credentials) try {
  auto tls = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_client);
  SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
  tls->set_verify_mode(access.skip_verification ? asio::ssl::verify_none : asio::ssl::verify_peer);
  if (access.authority.empty()) {
    tls->set_default_verify_paths();
  } else {
    tls->add_certificate_authority(asio::buffer(access.authority));
  }
  if (!credentials.certificate.empty()) {
    tls->use_certificate_chain(asio::buffer(credentials.certificate));
    tls->use_private_key(asio::buffer(credentials.key), asio::ssl::context::pem);
  }
  return tls;
} catch (const boost::system::system_error& error) {
  throw BadInput(fmt::format("a certificate or key for {} cannot be used: {}", access.url, error.what()));
}

struct Connection {
  std::shared_ptr<asio::ssl::context> tls;
  beast::ssl_stream<beast::tcp_stream> stream;
  beast::flat_buffer buffer;
  Clock::time_point used;

  Connection(asio::io_context& context, std::shared_ptr<asio::ssl::context> settings)
      : tls(std::move(settings)), stream(context, *tls) {}
  void allow(Duration span) { stream.next_layer().expires_after(span); }
};

bool is_withdrawn(const ApiCall& call) { return call.may_send && !call.may_send(); }
HttpResponse withdrawal() { return {withdrawn, "this replica does not lead"}; }

using Parser = http::response_parser<http::string_body>;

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

class ApiClient::Engine {
 public:
  Engine(ClusterAccess access, ClientLimits limits)
      : access_(std::move(access)),
        limits_(limits),
        tokens_(limits.burst),
        credentials_(obtain_credentials(access_)),
        tls_(tls_for(access_, credentials_)),
        thread_([this] {
          const auto busy = asio::make_work_guard(context_);
          context_.run();
        }) {}

  void stop() {
    context_.stop();
    if (thread_.joinable()) thread_.join();
  }

  void submit(ApiCall call) {
    asio::post(context_, [this, call = std::move(call)]() mutable {
      if (call.on_lines) return asio::co_spawn(context_, serve(std::move(call)), asio::detached);
      waiting_.at(static_cast<std::size_t>(call.urgency)).emplace_back(std::move(call), Clock::now());
      dispatch();
    });
  }

  void after(Duration delay, std::function<void()> work) {
    auto timer = std::make_shared<asio::steady_timer>(context_, delay);
    timer->async_wait([timer, work = std::move(work)](boost::system::error_code) { work(); });
  }

 private:
  void dispatch() {
    for (auto& calls : waiting_) {
      for (; !calls.empty(); calls.pop_front()) {
        auto& [call, since] = calls.front();
        if (is_withdrawn(call)) {
          call.on_answer(withdrawal());
          continue;
        }
        if (in_flight_ >= most_in_flight || awaits_lull(call, since) || !take_token()) return;
        launch(std::move(call));
      }
    }
  }

  void launch(ApiCall call) {
    const bool urgent = call.urgency == Urgency::High;
    ++in_flight_;
    urgent_in_flight_ += urgent ? 1 : 0;
    asio::co_spawn(context_, serve(std::move(call)), [this, urgent](const std::exception_ptr&) {
      --in_flight_;
      urgent_in_flight_ -= urgent ? 1 : 0;
      if (urgent) last_urgent_ = Clock::now();
      dispatch();
    });
  }

  bool awaits_lull(const ApiCall& call, Clock::time_point since) {
    const auto now = Clock::now();
    const auto busy_at = urgent_in_flight_ > 0 ? now : std::max(last_urgent_, since);
    if (call.urgency < Urgency::Low || now >= std::min(busy_at + lull, since + longest_wait_for_lull))
      return false;
    dispatch_after(lull);
    return true;
  }

  void dispatch_after(Duration delay) {
    if (std::exchange(dispatch_scheduled_, true)) return;
    after(delay, [this] {
      dispatch_scheduled_ = false;
      dispatch();
    });
  }

  bool take_token() {
    if (limits_.rate <= 0) return true;
    const auto now = Clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(refilled_, now);
    tokens_ = std::min(limits_.burst, tokens_ + passed.count() * limits_.rate);
    if (tokens_ >= 1) {
      tokens_ -= 1;
      return true;
    }
    dispatch_after(std::chrono::ceil<Duration>(std::chrono::duration<double>((1 - tokens_) / limits_.rate)));
    return false;
  }

  awaitable<void> serve(ApiCall call) {
    HttpResponse response;
    for (int tries = 1;; ++tries) {
      std::optional<Duration> again;
      try {
        response = co_await exchange(call, tries, again);
      } catch (const boost::system::system_error& error) {
        // The pooled connections are probably dead too.
        idle_.clear();
        response = {no_answer, fmt::format("{}: {}", access_.url, error.code().message())};
      } catch (const std::exception& error) {
        response = {no_answer, error.what()};
      }
      if (!again || tries > most_repeats) break;
      asio::steady_timer timer(context_, *again);
      co_await timer.async_wait(use_awaitable);
    }
    call.on_answer(std::move(response));
  }

  /// Sets `again` to a delay if the server did not act on the request, which may then be retried.
  awaitable<HttpResponse> exchange(const ApiCall& call, int tries, std::optional<Duration>& again) {
    if (std::chrono::system_clock::now() >= credentials_.stale_at) renew_credentials();
    auto connection = co_await connect();
    if (is_withdrawn(call)) co_return withdrawal();
    const auto request = message_for(call.request);
    connection->allow(call.patience);
    co_await http::async_write(connection->stream, request, use_awaitable);
    Parser parser;
    parser.body_limit(call.on_lines ? std::numeric_limits<std::uint64_t>::max() : largest_answer);
    co_await http::async_read_header(connection->stream, connection->buffer, parser, use_awaitable);
    HttpResponse response{static_cast<int>(parser.get().result_int())};
    const bool whole = co_await read_body(*connection, parser, call);
    response.body = std::move(parser.get().body());
    if (response.code == 429) {
      const auto header = parser.get()[http::field::retry_after];
      again =
          Seconds(std::clamp<std::int64_t>(parse_integer({header.data(), header.size()}).value_or(1), 0, 60));
    } else if (response.code == 401 && tries == 1 && (access_.plugin || !access_.token_file.empty())) {
      renew_credentials();
      again = Duration::zero();
    }
    connection->used = Clock::now();
    if (whole && parser.keep_alive() && connection->tls == tls_) idle_.push_back(std::move(connection));
    co_return response;
  }

  /// False if `on_lines` ended the watch early.
  static awaitable<bool> read_body(Connection& connection, Parser& parser, const ApiCall& call) {
    const bool by_line = call.on_lines && parser.get().result_int() == 200;
    // An eager parser would hold one event back until the next began.
    parser.eager(!by_line);
    while (!parser.is_done()) {
      connection.allow(call.patience);
      co_await http::async_read_some(connection.stream, connection.buffer, parser, use_awaitable);
      auto lines = by_line ? take_lines(parser.get().body()) : std::vector<std::string>{};
      if (!lines.empty() && !call.on_lines(std::move(lines))) co_return false;
    }
    co_return true;
  }

  void renew_credentials() {
    const auto before = std::exchange(credentials_, obtain_credentials(access_));
    if (credentials_.certificate == before.certificate) return;
    tls_ = tls_for(access_, credentials_);
    idle_.clear();
  }

  awaitable<std::unique_ptr<Connection>> connect() {
    while (!idle_.empty() && Clock::now() - idle_.front()->used > idle_limit) idle_.pop_front();
    std::unique_ptr<Connection> connection;
    if (!idle_.empty()) {
      connection = std::move(idle_.back());
      idle_.pop_back();
      co_return connection;
    }
    connection = std::make_unique<Connection>(context_, tls_);
    // Beast reads no more at a time than the buffer has room for.
    connection->buffer.reserve(std::size_t{64} << 10U);
    asio::ip::tcp::resolver resolver(context_);
    const auto addresses = co_await resolver.async_resolve(access_.host, access_.port, use_awaitable);
    auto& stream = connection->stream;
    connection->allow(connect_limit);
    co_await stream.next_layer().async_connect(addresses, use_awaitable);
    stream.next_layer().socket().set_option(asio::ip::tcp::no_delay(true));
    const auto* name = access_.server_name.c_str();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(stream.native_handle()), name) != 1) {
      SSL_set_tlsext_host_name(stream.native_handle(), name);
      if (SSL_set1_host(stream.native_handle(), name) != 1) throw BadInput("the server has no valid name");
    }
    co_await stream.async_handshake(asio::ssl::stream_base::client, use_awaitable);
    co_return connection;
  }

  http::request<http::string_body> message_for(const HttpRequest& request) const {
    http::request<http::string_body> message(http::string_to_verb(request.method),
                                             access_.path_prefix + request.target, 11);
    const auto address = access_.url.substr(std::string_view("https://").size());
    message.set(http::field::host, address.substr(0, address.find('/')));
    message.set(http::field::user_agent, "oncue");
    message.set(http::field::accept, "application/json");
    if (!request.body.empty()) message.set(http::field::content_type, request.content_type);
    if (!credentials_.token.empty()) message.set(http::field::authorization, "Bearer " + credentials_.token);
    message.body() = request.body;
    message.prepare_payload();
    return message;
  }

  asio::io_context context_{1};
  ClusterAccess access_;
  ClientLimits limits_;
  double tokens_;
  Clock::time_point refilled_ = Clock::now();
  bool dispatch_scheduled_ = false;
  ClientCredentials credentials_;
  std::shared_ptr<asio::ssl::context> tls_;
  /// By urgency, each with the time at which it came.
  std::array<std::deque<std::pair<ApiCall, Clock::time_point>>, 4> waiting_;
  int in_flight_ = 0;
  int urgent_in_flight_ = 0;
  Clock::time_point last_urgent_;
  /// The one used last is at the back.
  std::deque<std::unique_ptr<Connection>> idle_;
  std::thread thread_;
};

std::string problem_in(const HttpResponse& response) {
  if (response.code == no_answer || response.code == withdrawn) return response.body;
  const auto message = text_of(member(Json::parse(response.body, nullptr, false), "message"));
  return message.empty() ? fmt::format("the server answered {}", response.code) : message;
}

ApiClient::ApiClient(ClusterAccess access, ClientLimits limits)
    : engine_(std::make_unique<Engine>(std::move(access), limits)) {}

ApiClient::~ApiClient() { stop(); }

void ApiClient::send(ApiCall call) { engine_->submit(std::move(call)); }

HttpResponse ApiClient::call(HttpRequest request, Duration patience) {
  std::promise<HttpResponse> answer;
  send({std::move(request),
        [&](HttpResponse response) { answer.set_value(std::move(response)); },
        Urgency::High,
        {},
        {},
        patience});
  return answer.get_future().get();
}

void ApiClient::after(Duration delay, std::function<void()> work) { engine_->after(delay, std::move(work)); }

void ApiClient::stop() { engine_->stop(); }

}  // namespace oncue
