#include "tests/support/virtual_route.hpp"

#include <sstream>
#include <utility>

#include "actors/runtime/owned.hpp"
#include "actors/support/spawn.hpp"

namespace oncue::test {
namespace {

struct RouteWork {
  std::function<void()> run;
};

}  // namespace
}  // namespace oncue::test

ONCUE_MESSAGE(test::RouteWork)

namespace oncue::test {
namespace {

struct RouteRunner {
  RouteRunner(const Handle<RouteWork>& /*self*/, const Environment& /*environment*/) {}
  static void on(const RouteWork& work) { work.run(); }
};

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(std::move(line));
  return lines;
}

}  // namespace

class VirtualRoute::State : public std::enable_shared_from_this<State> {
 public:
  enum class Mode { Up, Cut, Hung };

  State(const Environment& environment, Handle<Call> receiver)
      : now(environment.now),
        server(std::move(receiver)),
        runner_(spawn<RouteRunner, Handle<RouteWork>>(environment)) {}

  void after(Duration delay, std::function<void()> work) {
    RouteWork message{[weak = weak_from_this(), work = std::move(work)] {
      if (const auto self = weak.lock()) work();
    }};
    if (delay <= Duration::zero()) return post(*runner_, std::move(message));
    post_after(delay, *runner_, std::move(message));
  }

  /// Runs `arrive` once something has crossed the network, in either direction.
  void carry(Duration delay, std::function<void()> arrive) {
    after(delay, [this, arrive = std::move(arrive)] {
      if (mode == Mode::Up) arrive();
      if (mode == Mode::Hung) held.push_back(arrive);
    });
  }

  std::function<Time()> now;
  Handle<Call> server;
  Mode mode = Mode::Up;
  std::function<RequestFault(const HttpRequest&)> decide;
  std::vector<std::function<void()>> held;
  /// By serial, so that they are broken in a repeatable order.
  std::map<std::uint64_t, std::shared_ptr<Connection>> open;
  std::uint64_t serial = 0;

 private:
  Owned<Handle<RouteWork>> runner_;
};

/// One call: the server's end of it, and the client's callbacks.
class VirtualRoute::Connection : public Exchange, public std::enable_shared_from_this<Connection> {
 public:
  Connection(const std::shared_ptr<State>& route, std::weak_ptr<void> client, ApiCall call)
      : route_(route), client_(std::move(client)), call_(std::move(call)), serial_(++route->serial) {}

  void begin() {
    const auto route = route_.lock();
    route->open[serial_] = shared_from_this();
    if (call_.is_withdrawn()) return end(withdrawal());
    if (route->mode == State::Mode::Cut) return end({no_answer, "connection refused"});
    heard_ = route->now();
    await_silence();
    auto fault = route->decide ? route->decide(call_.request) : RequestFault{};
    loses_answer_ = fault.loses_answer;
    route->carry(fault.delay, [self = shared_from_this(), server = route->server, request = call_.request,
                               answer = std::move(fault.answer)] {
      answer ? self->respond(*answer) : post(server, Call{request, self});
    });
  }

  void end(HttpResponse response) {
    const auto self = shared_from_this();
    if (!is_open()) return;
    const auto call = std::exchange(call_, {});
    route_.lock()->open.erase(serial_);
    if (const auto client = client_.lock()) call.on_answer(std::move(response));
  }

  void respond(HttpResponse response) override {
    if (loses_answer_) response = {no_answer, "connection reset"};
    to_client({}, [this, response = std::move(response)] { end(response); });
  }

  void begin_stream(std::optional<Duration> limit) override {
    if (loses_answer_) return respond({});
    to_client({}, [] {});
    if (limit) to_client(*limit, [this] { end({}); });
  }

  bool send(std::string text) override {
    if (!text.empty()) {
      to_client({}, [this, text = std::move(text)] {
        const auto client = client_.lock();
        if (!client || !call_.on_lines(lines_in(text))) end({});
      });
    }
    return is_open() && !client_.expired();
  }

  void end_stream() override { respond({}); }

 private:
  bool is_open() const {
    const auto route = route_.lock();
    return route && route->open.contains(serial_);
  }

  void to_client(Duration delay, std::function<void()> take) {
    if (!is_open()) return;
    route_.lock()->carry(delay, [self = shared_from_this(), take = std::move(take)] {
      if (!self->is_open()) return;
      self->heard_ = self->route_.lock()->now();
      take();
    });
  }

  void await_silence() {
    if (!is_open()) return;
    const auto route = route_.lock();
    const auto left = heard_ + call_.patience - route->now();
    if (left <= Duration::zero()) return end({no_answer, "the server has sent nothing for too long"});
    route->after(left, [weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->await_silence();
    });
  }

  std::weak_ptr<State> route_;
  std::weak_ptr<void> client_;
  ApiCall call_;
  std::uint64_t serial_;
  Time heard_;
  bool loses_answer_ = false;
};

class VirtualRoute::Transport : public ApiTransport, public std::enable_shared_from_this<Transport> {
 public:
  explicit Transport(const std::shared_ptr<State>& route) : route_(route), now_(route->now) {}

  void send(ApiCall call) override {
    after({}, [this, call = std::move(call)] {
      std::make_shared<Connection>(route_.lock(), weak_from_this(), call)->begin();
    });
  }

  void after(Duration delay, std::function<void()> work) override {
    const auto route = route_.lock();
    if (!route) return;
    route->after(delay, [weak = weak_from_this(), work = std::move(work)] {
      if (const auto self = weak.lock()) work();
    });
  }

  std::chrono::steady_clock::time_point now() const override {
    return std::chrono::steady_clock::time_point(now_().time_since_epoch());
  }

 private:
  std::weak_ptr<State> route_;
  std::function<Time()> now_;
};

VirtualRoute::VirtualRoute(const Environment& environment, const Handle<Call>& server)
    : state_(std::make_shared<State>(environment, server)) {}

VirtualRoute::~VirtualRoute() = default;

std::shared_ptr<ApiTransport> VirtualRoute::dial() { return std::make_shared<Transport>(state_); }

void VirtualRoute::cut() {
  state_->mode = State::Mode::Cut;
  state_->held.clear();
  for (const auto& [serial, connection] : std::map(state_->open))
    connection->end({no_answer, "connection reset"});
}

void VirtualRoute::hang() { state_->mode = State::Mode::Hung; }

void VirtualRoute::heal() {
  state_->mode = State::Mode::Up;
  for (const auto& arrive : std::exchange(state_->held, {})) arrive();
}

bool VirtualRoute::is_up() const { return state_->mode == State::Mode::Up; }

void VirtualRoute::inject(std::function<RequestFault(const HttpRequest&)> decide) {
  state_->decide = std::move(decide);
}

}  // namespace oncue::test
