#include "app/install/delegated_auth.hpp"

#include <fmt/core.h>

#include "app/install/access_reviews.hpp"
#include "core/common/lookup.hpp"
#include "core/schema/json.hpp"

namespace oncue {
namespace {

/// Keeps unauthenticated callers from making unlimited work for the API server.
constexpr int most_under_review = 32;

/// Decides on the calls that come with a token. It runs on the client's thread.
class TokenGate {
 public:
  TokenGate(ApiClient& client, std::function<void(Call)> inside)
      : inside_(std::move(inside)), reviews_(client, [this](auto take) { list_namespaces(std::move(take)); }) {}

  void take(Call call) {
    if (under_review_ >= most_under_review)
      return call.exchange->respond(failure(429, "TooManyRequests", "try again soon"));
    ++under_review_;
    const std::string path = is_below(call.request.target, dashboard_path) ? dashboard_path : "/metrics";
    reviews_.review(call.request.token, path, [this, call, path](const auto& access) mutable {
      --under_review_;
      if (!access) return call.exchange->respond(unreviewed());
      if (access->user.is_null()) return call.exchange->respond(unauthorized(call.request.target));
      call.request.remote_user = text_of(member(access->user, "username"));
      if (access->may_get_path) return inside_(std::move(call));
      if (path != dashboard_path) return call.exchange->respond(forbidden(call, path, ""));
      take_as_tenant(std::move(call), access->user);
    });
  }

 private:
  static HttpResponse unreviewed() {
    return failure(503, "ServiceUnavailable", "cannot ask the cluster about the caller");
  }

  static HttpResponse forbidden(const Call& call, const std::string& path, const char* more) {
    return failure(403, "Forbidden",
                   fmt::format("User \"{}\" cannot get path \"{}\"{}", call.request.remote_user, path, more));
  }

  void take_as_tenant(Call call, const Json& user) {
    reviews_.find_namespaces(user, [this, call = std::move(call)](const auto& allowed) mutable {
      if (!allowed) return call.exchange->respond(unreviewed());
      if (allowed->empty())
        return call.exchange->respond(
            forbidden(call, dashboard_path,
                      ", nor list Workloads in any namespace with a LocalQueue; ask for the role oncue-user"));
      call.namespaces = allowed;
      inside_(std::move(call));
    });
  }

  void list_namespaces(AccessReviews::Take<AccessReviews::Namespaces> take) const {
    calling(inside_)({"GET", std::string(dashboard_path) + "/status"},
                     [take = std::move(take)](const HttpResponse& response) {
                       if (response.code != 200) return take(std::nullopt);
                       const auto all = texts_of(member(parse_stored(response.body), "namespaces"));
                       take(AccessReviews::Namespaces(all.begin(), all.end()));
                     });
  }

  std::function<void(Call)> inside_;
  AccessReviews reviews_;
  int under_review_ = 0;
};

}  // namespace

std::function<void(Call)> delegated_auth(ApiClient& client, const FrontProxy& proxy,
                                         const std::function<void(Call)>& inside) {
  return [&client, &proxy, inside, gate = std::make_shared<TokenGate>(client, inside)](Call call) {
    const auto& request = call.request;
    if (is_below(request.target, "/apis")) {
      const auto known = proxy.settings();
      const bool from_proxy = known && request.client_name &&
                              (known->names.empty() || contains(known->names, *request.client_name));
      return from_proxy ? inside(std::move(call)) : call.exchange->respond(unauthorized(request.target));
    }
    if (request.token.empty()) return call.exchange->respond(unauthorized(request.target));
    client.after({}, [gate, call = std::move(call)] { gate->take(call); });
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
