#pragma once

#include "actors/support/environment.hpp"
#include "messages/calls.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue::test {

/// What goes wrong with one request.
struct RequestFault {
  /// Before it reaches the server. It arrives even if its sender has given up or is gone by then.
  Duration delay{};
  /// It takes effect, but the connection breaks before the answer.
  bool loses_answer = false;
  /// It does not reach the server, and gets this answer instead.
  std::optional<HttpResponse> answer;
};

/// The network between `ApiTransport`s and one embedded API server, on virtual time.
class VirtualRoute {
 public:
  VirtualRoute(const Environment& environment, const Handle<Call>& server);
  VirtualRoute(const VirtualRoute&) = delete;
  VirtualRoute& operator=(const VirtualRoute&) = delete;
  ~VirtualRoute();

  std::shared_ptr<ApiTransport> dial();

  /// Breaks the open connections, and refuses new ones at once.
  void cut();
  /// Holds all requests and answers, so each call fails when its patience runs out.
  void hang();
  /// Ends either. What was held then arrives, even requests that their senders have given up.
  void heal();
  bool is_up() const;

  /// `decide` is asked about each request as it is sent. It may be empty.
  void inject(std::function<RequestFault(const HttpRequest&)> decide);

 private:
  class State;
  class Transport;
  class Connection;
  std::shared_ptr<State> state_;
};

}  // namespace oncue::test
