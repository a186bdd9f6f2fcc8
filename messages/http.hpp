#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/common/time.hpp"

// Between the HTTPS front and the API server. No CAF here, so that the front compiles without it.
namespace oncue {

struct HttpRequest {
  std::string method;
  /// The path and the query, still encoded.
  std::string target;
  std::string body;
  std::string content_type = "application/json";
  std::string accept;
  std::string user_agent;
  /// As the HTTPS front received them: the caller's token, and the name in a certificate that it trusts.
  std::string token;
  std::optional<std::string> client_name;
};

struct HttpResponse {
  int code = 200;
  std::string body;
  std::string content_type = "application/json";
  std::vector<std::string> warnings;
  /// Never users' text.
  std::map<std::string, std::string> headers;
};

/// The way back to one client. It gets either one `respond`, or `begin_stream` and what follows. No call
/// blocks.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual void respond(HttpResponse response) = 0;
  /// The stream ends by itself after `limit`.
  virtual void begin_stream(std::optional<Duration> limit) = 0;
  /// False once the client has gone, or has fallen too far behind and was dropped.
  virtual bool send(std::string text) = 0;
  virtual void end_stream() = 0;
};

/// An authenticated request. The answer comes once all that it shows is durable.
struct Call {
  HttpRequest request;
  std::shared_ptr<Exchange> exchange;
};

/// Makes a call that is no watch. The answer may come on any thread.
using Caller = std::function<void(HttpRequest, std::function<void(HttpResponse)>)>;
/// A caller that needs no network: it hands its calls to `handle`.
Caller calling(std::function<void(Call)> handle);

/// These routes need no token.
inline bool is_health_route(std::string_view path) {
  return path == "/healthz" || path == "/livez" || path == "/readyz";
}

inline constexpr auto dashboard_path = "/dashboard";

/// Whether a target is that path, or below it.
bool is_below(std::string_view target, std::string_view path);
/// For the dashboard it makes a browser ask for the token, as a password.
HttpResponse unauthorized(std::string_view target);

/// A Kubernetes Status object that reports a failure.
HttpResponse failure(int code, const std::string& reason, const std::string& message);

}  // namespace oncue
