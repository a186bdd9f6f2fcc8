#include "app/install/delegated_auth.hpp"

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

std::function<void(Call)> delegated_auth(ApiClient& client, const FrontProxy& proxy,
                                         std::function<void(Call)> inside) {
  return [&client, &proxy, inside = std::move(inside), open = std::make_shared<std::atomic<int>>()](Call call) {
    const auto& request = call.request;
    if (is_below(request.target, "/apis")) {
      const auto known = proxy.settings();
      const bool from_proxy = known && request.client_name &&
                              (known->names.empty() || contains(known->names, *request.client_name));
      return from_proxy ? inside(std::move(call)) : call.exchange->respond(unauthorized(request.target));
    }
    if (request.token.empty()) return call.exchange->respond(unauthorized(request.target));
    if (*open >= most_under_review)
      return call.exchange->respond(failure(429, "TooManyRequests", "try again soon"));
    std::make_shared<Review>(client, std::move(call), inside, open)->start();
  };
}

void FrontProxy::reread(ClusterEditor& editor) try {
  const auto stored =
      editor.get("/api/v1/namespaces/kube-system/configmaps", "extension-apiserver-authentication");
  // kube-apiserver makes it again within a minute.
  if (stored.is_null())
    throw BadInput("ConfigMap kube-system/extension-apiserver-authentication does not exist");
  const auto& data = member(stored, "data");
  const auto& names = text_of(member(data, "requestheader-allowed-names"));
  settings_ = share(Settings{text_of(member(data, "requestheader-client-ca-file")),
                             names.empty() ? std::vector<std::string>() : texts_of(parse_json(names))});
  problem_.clear();
} catch (const BadInput& error) {
  if (std::exchange(problem_, error.what()) != problem_)
    editor.log().warn("the visibility API stays as it is, until the front proxy's settings can be read: {}",
                      problem_);
}

std::string FrontProxy::authority() const {
  const auto known = settings();
  return known ? known->authority : "";
}

}  // namespace oncue
