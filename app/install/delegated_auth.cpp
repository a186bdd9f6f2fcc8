#include "app/install/delegated_auth.hpp"

#include <atomic>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/schema/json.hpp"

namespace oncue {
namespace {

/// Keeps unauthenticated callers from making unlimited work for the API server.
constexpr int most_under_review = 32;

/// One call that waits for its TokenReview and SubjectAccessReview.
class Review : public std::enable_shared_from_this<Review> {
 public:
  Review(ApiClient& client, Call call, std::function<void(Call)> inside, std::shared_ptr<std::atomic<int>> open)
      : client_(client), call_(std::move(call)), inside_(std::move(inside)), open_(std::move(open)) {
    ++*open_;
  }
  Review(const Review&) = delete;
  Review& operator=(const Review&) = delete;
  ~Review() { --*open_; }

  void start() {
    ask("authentication", "TokenReview", "tokenreviews", {{"token", call_.request.token}}, &Review::authorise);
  }

 private:
  void ask(const char* group, const char* kind, const char* plural, const Json& spec,
           void (Review::*then)(const Json&)) {
    const auto version = fmt::format("{}.k8s.io/v1", group);
    const auto answer = [self = shared_from_this(), then](const HttpResponse& response) {
      if (response.code / 100 == 2)
        return (*self.*then)(member(Json::parse(response.body, nullptr, false), "status"));
      self->call_.exchange->respond(failure(
          503, "ServiceUnavailable", "cannot ask the cluster about the caller: " + problem_in(response)));
    };
    client_.send({{"POST", fmt::format("/apis/{}/{}", version, plural),
                   to_text({{"apiVersion", version}, {"kind", kind}, {"spec", spec}})},
                  answer});
  }

  const char* path() const {
    return is_below(call_.request.target, dashboard_path) ? dashboard_path : "/metrics";
  }

  void authorise(const Json& status) {
    if (member(status, "authenticated") != true)
      return call_.exchange->respond(unauthorized(call_.request.target));
    const auto& user = member(status, "user");
    name_ = text_of(member(user, "username"));
    ask("authorization", "SubjectAccessReview", "subjectaccessreviews",
        {{"user", name_},
         {"uid", member(user, "uid")},
         {"groups", member(user, "groups")},
         {"extra", member(user, "extra")},
         {"nonResourceAttributes", {{"path", path()}, {"verb", "get"}}}},
        &Review::decide);
  }

  void decide(const Json& status) {
    if (member(status, "allowed") == true) return inside_(std::move(call_));
    call_.exchange->respond(
        failure(403, "Forbidden", fmt::format("User \"{}\" cannot get path \"{}\"", name_, path())));
  }

  ApiClient& client_;
  Call call_;
  std::function<void(Call)> inside_;
  std::shared_ptr<std::atomic<int>> open_;
  std::string name_;
};

}  // namespace

std::function<void(Call)> delegated_auth(ApiClient& client, std::vector<std::string> proxy_names,
                                         std::function<void(Call)> inside) {
  return [&client, names = std::move(proxy_names), inside = std::move(inside),
          open = std::make_shared<std::atomic<int>>()](Call call) {
    const auto& request = call.request;
    if (is_below(request.target, "/apis")) {
      const bool from_proxy = request.client_name && (names.empty() || contains(names, *request.client_name));
      return from_proxy ? inside(std::move(call)) : call.exchange->respond(unauthorized(request.target));
    }
    if (request.token.empty()) return call.exchange->respond(unauthorized(request.target));
    if (*open >= most_under_review)
      return call.exchange->respond(failure(429, "TooManyRequests", "try again soon"));
    std::make_shared<Review>(client, std::move(call), inside, open)->start();
  };
}

FrontProxy FrontProxy::of(ApiClient& client) {
  const auto response =
      client.call({"GET", "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication"});
  const auto data = member(Json::parse(response.body, nullptr, false), "data");
  FrontProxy proxy{text_of(member(data, "requestheader-client-ca-file"))};
  const auto names = Json::parse(text_of(member(data, "requestheader-allowed-names")), nullptr, false);
  for (const auto& name : names.is_array() ? names : Json::array()) proxy.names.push_back(text_of(name));
  return proxy;
}

}  // namespace oncue
