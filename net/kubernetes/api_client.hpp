#pragma once

#include <functional>
#include <memory>

#include "messages/http.hpp"
#include "net/kubernetes/kubeconfig.hpp"

namespace oncue {

/// A request's priority while it waits for a connection or for the rate limit. So that the others do not slow
/// the `High` ones down in the API server, only a few of them are in flight, and a `Low` or `Least` request
/// also waits briefly for a pause.
enum class Urgency { High, Normal, Low, Least };

struct ClientLimits {
  /// Calls a second. Below zero there is no limit.
  double rate = -1;
  double burst = 1;
};

/// In place of an HTTP status code: no response came, and the body says why. The request may still have taken
/// effect.
inline constexpr int no_answer = 0;
/// In place of an HTTP status code: `may_send` returned false, so the request had no effect.
inline constexpr int withdrawn = 1;

inline HttpResponse withdrawal() { return {withdrawn, "this replica does not lead"}; }

/// The error message of a failed request: from its Status object, or from `no_answer` or `withdrawn`.
std::string problem_in(const HttpResponse& response);

struct ApiCall {
  HttpRequest request;
  std::function<void(HttpResponse)> on_answer;
  Urgency urgency = Urgency::Normal;
  /// Called just before sending. If it returns false, the response has the code `withdrawn`.
  std::function<bool()> may_send;
  /// For a watch: takes the lines that have arrived, and returns whether to go on. `on_answer` is then called
  /// at the end, with an empty body if all went well.
  std::function<bool(std::vector<std::string>)> on_lines;
  /// The request fails if the server sends nothing for this long.
  Duration patience = Seconds(30);

  bool is_withdrawn() const { return may_send && !may_send(); }
};

/// What a cluster store needs of its client. Callbacks run one at a time, and not once it is destroyed.
class ApiTransport {
 public:
  virtual ~ApiTransport() = default;

  virtual void send(ApiCall call) = 0;
  virtual void after(Duration delay, std::function<void()> work) = 0;
  /// The clock of `after`.
  virtual std::chrono::steady_clock::time_point now() const = 0;
};

/// A client of a Kubernetes API server, with a pool of open connections. It renews credentials, and retries a
/// request after a 429. It never resends a write whose outcome is unknown. Every callback runs on the client's
/// one thread.
class ApiClient final : public ApiTransport {
 public:
  /// Throws BadInput if the credentials are of no use.
  ApiClient(ClusterAccess access, ClientLimits limits);
  ApiClient(const ApiClient&) = delete;
  ApiClient& operator=(const ApiClient&) = delete;
  ~ApiClient() override;

  void send(ApiCall call) override;
  /// Blocks until the response comes. Calling it from a callback would deadlock. Like kubectl, it also retries
  /// after a 503 with Retry-After, and repeats a read whose connection broke.
  HttpResponse call(HttpRequest request, Duration patience = Seconds(90));
  void after(Duration delay, std::function<void()> work) override;
  std::chrono::steady_clock::time_point now() const override { return std::chrono::steady_clock::now(); }
  /// No callback runs once this has returned.
  void stop();

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace oncue
