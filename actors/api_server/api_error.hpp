#pragma once

#include "core/schema/findings.hpp"
#include "core/schema/schema.hpp"
#include "messages/http.hpp"

namespace oncue {

/// A refusal, which reaches the client as a Kubernetes Status object.
class ApiError : public std::runtime_error {
 public:
  ApiError(int code, std::string reason, const std::string& message, Json details = nullptr);

  static ApiError bad_request(const std::string& message) { return {400, "BadRequest", message}; }
  static ApiError no_such_route() {
    return {404, "NotFound", "the server could not find the requested resource"};
  }
  static ApiError not_found(const Kind& kind, const std::string& name);
  static ApiError already_exists(const Kind& kind, const std::string& name);
  static ApiError conflict(const Kind& kind, const std::string& name, const std::string& why);
  static ApiError forbidden(const Kind& kind, const std::string& name, const std::string& why);
  static ApiError invalid(const Kind& kind, const std::string& name, const std::vector<Problem>& problems);
  static ApiError expired() { return {410, "Expired", "too old resource version; list again"}; }

  int code() const { return code_; }
  HttpResponse response() const;

 private:
  int code_;
  std::string reason_;
  Json details_;
};

}  // namespace oncue
