#include "net/kubernetes/api_client.hpp"

#include <deque>
#include <future>
#include <numeric>
#include <thread>
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <fmt/core.h>

#include "core/schema/json.hpp"
#include "net/kubernetes/connection_pool.hpp"
#include "net/kubernetes/exec_plugin.hpp"
#include "net/kubernetes/retries.hpp"

namespace oncue {
namespace {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;

constexpr int most_in_flight = 32;
/// Of each urgency below `High`, so that those never fill the API server's queue ahead of an urgent call.
constexpr int most_in_background = 8;
constexpr int most_beside_urgent = 2;
constexpr Duration lull{5};
constexpr Duration longest_wait_for_lull{500};
/// After a failed renewal, while the old credentials are still valid.
constexpr Seconds renewal_pause{5};

/// A call from `submit` until its answer.
struct OpenCall {
  ApiCall call;
  bool is_blocking = false;
  Clock::time_point submitted = Clock::now();
  int tries = 0;
};
using OpenCallPointer = std::shared_ptr<OpenCall>;

}  // namespace

class ApiClient::Engine {
 public:
  Engine(ClusterAccess access, ClientLimits limits)
      : access_(std::move(access)),
        limits_(limits),
        tokens_(limits.burst),
        credentials_(usable_credentials({}, {})),
        thread_([this] {
          const auto busy = asio::make_work_guard(context_);
          context_.run();
        }) {}

  void stop() {
    context_.stop();
    if (thread_.joinable()) thread_.join();
    renewal_ = {};
  }

  void submit(ApiCall call, bool is_blocking) {
    asio::post(context_, [this, open = std::make_shared<OpenCall>(std::move(call), is_blocking)] {
      if (open->call.on_lines) return attempt(open);
      waiting_.at(static_cast<std::size_t>(open->call.urgency)).push_back(open);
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
        const auto& open = calls.front();
        if (open->call.is_withdrawn()) {
          open->call.on_answer(withdrawal());
          continue;
        }
        const auto urgency = open->call.urgency;
        if (std::reduce(in_flight_.begin(), in_flight_.end()) >= most_in_flight) return;
        if (is_crowded(urgency) || awaits_lull(open->call, open->submitted)) break;
        if (!take_token(urgency)) return;
        ++in_flight(urgency);
        attempt(open);
      }
    }
  }

  void answer(const OpenCall& open, HttpResponse response) {
    open.call.on_answer(std::move(response));
    if (open.call.on_lines) return;
    --in_flight(open.call.urgency);
    if (open.call.urgency == Urgency::High) last_urgent_ = Clock::now();
    dispatch();
  }

  int& in_flight(Urgency urgency) { return in_flight_.at(static_cast<std::size_t>(urgency)); }

  bool is_crowded(Urgency urgency) {
    return urgency != Urgency::High &&
           in_flight(urgency) >= (in_flight(Urgency::High) > 0 ? most_beside_urgent : most_in_background);
  }

  bool awaits_lull(const ApiCall& call, Clock::time_point since) {
    const auto now = Clock::now();
    const auto busy_at = in_flight(Urgency::High) > 0 ? now : std::max(last_urgent_, since);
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

  /// Half of the burst is kept for urgent calls.
  bool take_token(Urgency urgency) {
    if (limits_.rate <= 0) return true;
    const auto now = Clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(refilled_, now);
    tokens_ = std::min(limits_.burst, tokens_ + passed.count() * limits_.rate);
    const double needed = urgency == Urgency::High ? 1 : std::max(1.0, limits_.burst / 2);
    if (tokens_ >= needed) {
      tokens_ -= 1;
      return true;
    }
    dispatch_after(std::chrono::ceil<Duration>(
        std::chrono::duration<double>(std::min(needed - tokens_, 1.0) / limits_.rate)));
    return false;
  }

  void attempt(const OpenCallPointer& open) {
    const auto now = ClientCredentials::Clock::now();
    if (now >= credentials_.stale_at) start_renewal();
    if (now < credentials_.expires_at) return transmit(open);
    awaiting_credentials_.push_back(open);
    if (access_.plugin && runs_interactively(*access_.plugin)) return;
    after(open->call.patience, [this, weak = std::weak_ptr(open), renewal = renewals_] {
      const auto late = weak.lock();
      if (!late || renewal != renewals_) return;
      std::erase(awaiting_credentials_, late);
      answer(*late, {no_answer, "the credentials have expired, and their renewal is still running"});
    });
  }

  void transmit(const OpenCallPointer& open) {
    auto& pool = open->is_blocking ? blocking_pool_ : pool_;
    if (!pool) pool = new_pool(open->is_blocking);
    ++open->tries;
    pool->send(open->call, credentials_.token,
               [this, open, &pool, used = pool.get(), renewal = renewals_](Reply reply) {
                 // The pool's other connections are probably dead too, and over HTTP/2 libcurl would go on
                 // using the very one that has fallen silent.
                 if (reply.response.code == no_answer && used == pool.get()) pool.reset();
                 take_reply(open, std::move(reply), renewal);
               });
  }

  /// An API server may turn a request away with HTTP/2's GOAWAY, and libcurl does not tell that from a lost
  /// answer. Controllers then read the object and write again, but a command would fail. Blocking calls gain
  /// nothing from multiplexing, so they use HTTP/1.1.
  std::shared_ptr<ConnectionPool> new_pool(bool is_blocking) {
    auto access = access_;
    access.http2 = access.http2 && !is_blocking;
    return std::make_shared<ConnectionPool>(context_, std::move(access), credentials_);
  }

  /// `renewal` is what `renewals_` was when the request was sent.
  void take_reply(const OpenCallPointer& open, Reply reply, std::uint64_t renewal) {
    if (reply.response.code == 401 && open->tries == 1 && (access_.plugin || !access_.token_file.empty())) {
      if (renewal == renewals_) credentials_.stale_at = credentials_.expires_at = {};
      return attempt(open);
    }
    const Attempts attempts{.is_read = open->call.request.method == "GET",
                            .is_blocking = open->is_blocking,
                            .tries = open->tries,
                            .elapsed = std::chrono::floor<Duration>(Clock::now() - open->submitted),
                            .patience = open->call.patience};
    if (const auto delay = retry_delay(attempts, reply)) return after(*delay, [this, open] { attempt(open); });
    answer(*open, std::move(reply.response));
  }

  ClientCredentials usable_credentials(const ClientCredentials& previous, const std::stop_token& stop) const {
    auto credentials = obtain_credentials(access_, previous, stop);
    ConnectionPool::check_certificates(access_, credentials);
    return credentials;
  }

  /// On a thread of its own, because a plugin may take minutes, and the open watches must go on meanwhile.
  void start_renewal() {
    if (renewal_.joinable()) return;
    renewal_ = std::jthread([this, previous = credentials_](const std::stop_token& stop) {
      try {
        asio::post(context_, [this, fresh = usable_credentials(previous, stop)] { take_credentials(fresh); });
      } catch (const std::exception& error) {
        asio::post(context_, [this, problem = std::string(error.what())] { fail_renewal(problem); });
      }
    });
  }

  void take_credentials(const ClientCredentials& fresh) {
    if (fresh.certificate != credentials_.certificate) pool_ = blocking_pool_ = nullptr;
    credentials_ = fresh;
    for (const auto& open : end_renewal()) transmit(open);
  }

  void fail_renewal(const std::string& problem) {
    credentials_.stale_at = std::min(ClientCredentials::Clock::now() + renewal_pause, credentials_.expires_at);
    for (const auto& open : end_renewal()) answer(*open, {no_answer, problem});
  }

  /// Returns the calls that were waiting for it.
  std::vector<OpenCallPointer> end_renewal() {
    renewal_.join();
    ++renewals_;
    return std::exchange(awaiting_credentials_, {});
  }

  asio::io_context context_{1};
  ClusterAccess access_;
  ClientLimits limits_;
  double tokens_;
  Clock::time_point refilled_ = Clock::now();
  bool dispatch_scheduled_ = false;
  ClientCredentials credentials_;
  std::uint64_t renewals_ = 0;
  std::vector<OpenCallPointer> awaiting_credentials_;
  std::shared_ptr<ConnectionPool> pool_;
  std::shared_ptr<ConnectionPool> blocking_pool_;
  /// By urgency.
  std::array<std::deque<OpenCallPointer>, 4> waiting_;
  std::array<int, 4> in_flight_{};
  Clock::time_point last_urgent_;
  std::jthread renewal_;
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

void ApiClient::send(ApiCall call) { engine_->submit(std::move(call), false); }

HttpResponse ApiClient::call(HttpRequest request, Duration patience) {
  std::promise<HttpResponse> answer;
  engine_->submit({.request = std::move(request),
                   .on_answer = [&](HttpResponse response) { answer.set_value(std::move(response)); },
                   .urgency = Urgency::High,
                   .patience = patience},
                  true);
  return answer.get_future().get();
}

void ApiClient::after(Duration delay, std::function<void()> work) { engine_->after(delay, std::move(work)); }

void ApiClient::stop() { engine_->stop(); }

}  // namespace oncue
