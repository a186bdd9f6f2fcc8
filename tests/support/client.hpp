#pragma once

#include "actors/api_server/api_server.hpp"
#include "core/schema/json.hpp"

namespace oncue::test {

/// Keeps what the API server sends to one client.
class Recording : public Exchange {
 public:
  std::optional<HttpResponse> response;
  /// The events of a watch.
  std::vector<Json> events;
  bool ended = false;
  /// Set it to play a client that has gone, or has fallen behind.
  bool refuses = false;

  void respond(HttpResponse answer) override { response = std::move(answer); }
  void begin_stream(std::optional<Duration> /*limit*/) override {}
  bool send(std::string text) override;
  void end_stream() override { ended = true; }

  int code() const { return response.value().code; }
  Json body() const { return parse_json(response.value().body); }
  std::string message() const { return text_of(member(body(), "message")); }
};

using Answer = std::shared_ptr<Recording>;

/// Calls the API server without a network. Each `Answer` is filled in once the actors have run.
class Client {
 public:
  explicit Client(ApiServerHandle server) : server_(std::move(server)) {}

  Answer call(HttpRequest request) const;
  /// As `user`, or else as the administrator.
  Answer create(const Json& document, const std::string& user = "") const;
  /// `suffix` follows the object's path, as "/status" does. Objects are in the namespace "default".
  Answer patch(std::string_view kind, const std::string& name, const Json& patch,
               const std::string& suffix = "") const;
  Answer apply(const Json& document, const std::string& suffix) const;
  Answer remove(std::string_view kind, const std::string& name, const std::string& policy = "Background") const;

  static std::string path(std::string_view kind, const std::string& name = "");

 private:
  ApiServerHandle server_;
};

/// A CustomResourceDefinition that makes the embedded API server serve the kind.
Json definition_for(const Kind& kind);

std::shared_ptr<spdlog::logger> silent_log();

}  // namespace oncue::test
