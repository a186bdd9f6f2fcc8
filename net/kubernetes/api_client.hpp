#pragma once

#include <functional>
#include <memory>

#include "messages/http.hpp"
#include "net/kubernetes/kubeconfig.hpp"

namespace oncue {

/// When calls have to wait for a connection or for the rate limit, the more urgent go first. From `Low`
/// on, a call also waits a little for a lull in the most urgent, so that it does not slow them in the server.
enum class Urgency { High, Normal, Low, Least };

struct ClientLimits {
  /// Calls a second. Below zero there is no limit.
  double rate = -1;
  double burst = 1;
};

/// An answer whose code is this never came, and its body says why. The call may still have taken effect.
inline constexpr int no_answer = 0;
/// `may_send` said no, so the call has had no effect.
inline constexpr int withdrawn = 1;

/// What went wrong, from a Status object or from an answer that is not the server's.
std::string problem_in(const HttpResponse& response);

struct ApiCall {
  HttpRequest request;
  std::function<void(HttpResponse)> on_answer;
  Urgency urgency = Urgency::Normal;
  /// Asked at the last moment. If it says no, the answer is `withdrawn`.
  std::function<bool()> may_send;
  /// For a watch: takes the lines that have arrived, and returns whether to go on. `on_answer` then comes at
  /// the end, without a body if all went well.
  std::function<bool(std::vector<std::string>)> on_lines;
  /// The longest silence to bear.
  Duration patience = Seconds(30);
};

/// Calls a Kubernetes API server, over connections that it keeps open. It renews credentials, and waits and
/// repeats a call that is answered with 429. Every callback runs on its one thread.
class ApiClient {
 public:
  /// Throws BadInput if the credentials are of no use.
  ApiClient(ClusterAccess access, ClientLimits limits);
  ApiClient(const ApiClient&) = delete;
  ApiClient& operator=(const ApiClient&) = delete;
  ~ApiClient();

  void send(ApiCall call);
  /// Blocks, and so is not for callbacks.
  HttpResponse call(HttpRequest request, Duration patience = Seconds(90));
  void after(Duration delay, std::function<void()> work);
  /// No callback runs once this has returned.
  void stop();

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace oncue
