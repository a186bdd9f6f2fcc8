#include "net/tunnels/peers.hpp"

#include <future>
#include <list>
#include <thread>

#include <boost/asio/connect.hpp>
#include <boost/asio/post.hpp>
#include <fmt/core.h>

#include "core/schema/json.hpp"
#include "net/acceptor.hpp"
#include "net/tunnels/tunnel.hpp"

namespace oncue {

NLOHMANN_JSON_SERIALIZE_ENUM(Greeting::Answer, {{Greeting::Answer::Refused, "refused"},
                                                {Greeting::Answer::Welcome, "welcome"},
                                                {Greeting::Answer::Later, "later"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Greeting, answer, message, addresses)

namespace {

namespace asio = boost::asio;
using Error = Tunnel::Error;
using Tcp = asio::ip::tcp;

/// The limit on connections that have yet to greet. Beyond it the oldest is closed, so that silent connections
/// cannot keep a joining process out.
constexpr std::size_t most_strangers = 128;

}  // namespace

class PeerListener::Engine {
 public:
  Engine(const std::string& address, std::uint16_t port) : acceptor(context, address, port) {}

  void receive(Tcp::socket socket) {
    Error ignored;
    const auto origin = socket.remote_endpoint(ignored).address().to_string();
    const auto tunnel = std::make_shared<Tunnel>(std::move(socket), *tls);
    std::erase_if(strangers_, [](const auto& each) { return each.expired(); });
    if (strangers_.size() >= most_strangers) {
      strangers_.front().lock()->close();
      strangers_.pop_front();
    }
    strangers_.push_back(tunnel);
    tunnel->close_on_silence();
    tunnel->shake_hands(asio::ssl::stream_base::server, [this, tunnel, origin](Error failure) {
      if (failure)
        return complain(origin, failure == asio::error::operation_aborted ? "silence" : failure.message());
      tunnel->read_line([this, tunnel, origin](Error error, const std::string& line) {
        if (!error) answer(tunnel, origin, text_of(member(Json::parse(line, nullptr, false), "version")));
      });
    });
  }

  void hang_up() {
    for (const auto& each : std::exchange(guests_, {})) {
      if (const auto tunnel = each.lock()) tunnel->close();
    }
  }

  std::optional<asio::ssl::context> tls;
  Host host;
  asio::io_context context{1};
  Acceptor acceptor;
  std::thread thread;

 private:
  void answer(const std::shared_ptr<Tunnel>& tunnel, const std::string& origin, const std::string& version) {
    auto greeting = host.greet();
    if (version != host.version) {
      greeting = {Greeting::Answer::Refused, fmt::format("the hub speaks protocol {} and the joining process "
                                                         "{:.40}; run the same release of oncue on both",
                                                         host.version, version)};
      complain(origin, greeting.message);
    }
    const bool welcome = greeting.answer == Greeting::Answer::Welcome;
    std::erase_if(strangers_, [&](const auto& each) { return each.lock() == tunnel; });
    std::erase_if(guests_, [](const auto& each) { return each.expired(); });
    guests_.push_back(tunnel);
    tunnel->write_line(to_text(greeting), [this, tunnel, welcome](Error error) {
      if (const int socket = welcome && !error ? tunnel->carry() : -1; socket >= 0) host.admit(socket);
    });
  }

  void complain(const std::string& origin, const std::string& why) {
    const auto now = std::chrono::steady_clock::now();
    if (now < quiet_until_) return;
    quiet_until_ = now + Seconds(1);
    host.complain(
        fmt::format("turned away a connection from {} on the port for `oncue join`: {}", origin, why));
  }

  std::list<std::weak_ptr<Tunnel>> strangers_;
  std::list<std::weak_ptr<Tunnel>> guests_;
  std::chrono::steady_clock::time_point quiet_until_;
};

PeerListener::PeerListener(const std::string& host, std::uint16_t port)
    : engine_(std::make_unique<Engine>(host, port)) {}

PeerListener::~PeerListener() {
  engine_->context.stop();
  if (engine_->thread.joinable()) engine_->thread.join();
}

std::uint16_t PeerListener::port() const { return engine_->acceptor.port(); }

void PeerListener::start(const Credentials& credentials, Host host) {
  engine_->tls = mutual_tls(credentials);
  engine_->host = std::move(host);
  engine_->acceptor.start([this](Tcp::socket socket) { engine_->receive(std::move(socket)); });
  engine_->thread = std::thread([this] { engine_->context.run(); });
}

void PeerListener::hang_up() {
  asio::post(engine_->context, [this] { engine_->hang_up(); });
}

class PeerCall::Engine {
 public:
  explicit Engine(const Credentials& credentials) : tls_(mutual_tls(credentials)) {}

  void dial(const std::string& host, std::uint16_t port, const std::string& version) {
    Error unknown;
    const auto endpoints = Tcp::resolver(context).resolve(host, std::to_string(port), unknown);
    if (unknown) return fail(unknown);
    const auto tunnel = std::make_shared<Tunnel>(Tcp::socket(context), tls_);
    tunnel->close_on_silence();
    asio::async_connect(
        tunnel->socket(), endpoints, [this, tunnel, version](Error unreached, const Tcp::endpoint&) {
          if (unreached) return fail(unreached);
          tunnel->shake_hands(asio::ssl::stream_base::client, [this, tunnel, version](Error error) {
            if (error) return fail(error);
            // Read even if the write fails: if the hub rejected the certificate, the read gives the reason.
            tunnel->write_line(to_text({{"version", version}}), [this, tunnel](Error) { hear_answer(tunnel); });
          });
        });
  }

 private:
  asio::ssl::context tls_;

 public:
  asio::io_context context{1};
  std::thread thread;
  std::promise<void> answered;
  Greeting greeting;
  int socket = -1;

 private:
  void hear_answer(const std::shared_ptr<Tunnel>& tunnel) {
    tunnel->read_line([this, tunnel](Error error, const std::string& line) {
      if (error) return fail(error);
      try {
        greeting = Json::parse(line).get<Greeting>();
      } catch (const Json::exception&) {
        greeting = {Greeting::Answer::Refused, "its greeting is not that of a hub"};
      }
      if (greeting.answer == Greeting::Answer::Welcome) socket = tunnel->carry();
      if (greeting.answer == Greeting::Answer::Welcome && socket < 0) return fail(asio::error::no_descriptors);
      answered.set_value();
    });
  }

  void fail(Error error) {
    greeting = {Greeting::Answer::Later,
                error == asio::error::operation_aborted ? "no answer" : error.message()};
    if (error.category() == asio::error::get_ssl_category()) {
      greeting = {Greeting::Answer::Refused,
                  fmt::format("the certificates do not match: {}; copy the join file from the hub again",
                              error.message())};
    }
    answered.set_value();
  }
};

PeerCall::PeerCall(const std::string& host, std::uint16_t port, const Credentials& credentials,
                   const std::string& version)
    : engine_(std::make_unique<Engine>(credentials)) {
  const auto answered = engine_->answered.get_future();
  engine_->dial(host, port, version);
  engine_->thread = std::thread([this] { engine_->context.run(); });
  answered.wait();
}

PeerCall::~PeerCall() {
  engine_->context.stop();
  engine_->thread.join();
}

const Greeting& PeerCall::greeting() const { return engine_->greeting; }
int PeerCall::socket() const { return engine_->socket; }

}  // namespace oncue
