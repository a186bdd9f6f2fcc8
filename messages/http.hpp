#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/common/time.hpp"

// Between the HTTPS server and the actors that answer requests. No CAF here, so that net/ compiles without it.
namespace oncue {

struct HttpRequest {
  std::string method;
  /// The path and the query, still encoded.
  std::string target;
  std::string body;
  std::string content_type = "application/json";
  std::string accept;
  std::string user_agent;
  /// Set by `HttpsServer`: the caller's token, and the common name of a client certificate that it trusts.
  std::string token;
  std::optional<std::string> client_name;
  /// The header Impersonate-User.
  std::string impersonated;
  /// The header X-Remote-User, by which kube-apiserver names the caller of an aggregated API. It serves only to
  /// share work fairly.
  std::string remote_user;
};

struct HttpResponse {
  int code = 200;
  std::string body;
  std::string content_type = "application/json";
  std::vector<std::string> warnings;
  /// These are sent unescaped, so they must never hold text from a user.
  std::map<std::string, std::string> headers;
};

/// The connection on which one request is answered: by one `respond` or, for a watch, by `begin_stream`, `send`
/// and `end_stream`. No function blocks.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual void respond(HttpResponse response) = 0;
  /// The stream ends by itself after `limit`.
  virtual void begin_stream(std::optional<Duration> limit) = 0;
  /// False once the client has gone, or has fallen too far behind and was dropped.
  virtual bool send(std::string text) = 0;
  virtual void end_stream() = 0;
  /// Whether the client has hung up before the answer. It may take a second call, a moment later, to find out.
  virtual bool is_abandoned() { return false; }
};

/// An HTTP request that has passed the server's token check, if it has one. The embedded API server answers
/// only once everything that the answer shows is durable.
struct Call {
  HttpRequest request;
  std::shared_ptr<Exchange> exchange;
  /// For the dashboard: the only namespaces that the caller may see. Empty for all.
  std::optional<std::set<std::string>> namespaces;
};

/// Makes an HTTP request other than a watch. The callback may run on any thread.
using Caller = std::function<void(HttpRequest, std::function<void(HttpResponse)>)>;
/// A `Caller` that needs no network: it passes each request to `handle`.
Caller calling(std::function<void(Call)> handle);

/// These routes need no token.
inline bool is_health_route(std::string_view path) {
  return path == "/healthz" || path == "/livez" || path == "/readyz";
}

inline constexpr auto dashboard_path = "/dashboard";

/// Whether the request target is `path`, or below it.
bool is_below(std::string_view target, std::string_view path);
/// A 401 response. For the dashboard it makes the browser prompt for the token, as a password.
HttpResponse unauthorized(std::string_view target);

/// A Kubernetes Status object that reports a failure.
HttpResponse failure(int code, const std::string& reason, const std::string& message);

}  // namespace oncue
