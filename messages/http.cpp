#include "messages/http.hpp"

#include "core/schema/json.hpp"

namespace oncue {

namespace {

class SingleAnswer : public Exchange {
 public:
  explicit SingleAnswer(std::function<void(HttpResponse)> take) : take_(std::move(take)) {}

  void respond(HttpResponse response) override { take_(std::move(response)); }
  void begin_stream(std::optional<Duration> /*limit*/) override {}
  bool send(std::string /*text*/) override { return false; }
  void end_stream() override {}

 private:
  std::function<void(HttpResponse)> take_;
};

}  // namespace

Caller calling(std::function<void(Call)> handle) {
  return [handle = std::move(handle)](HttpRequest request, std::function<void(HttpResponse)> take) {
    handle({std::move(request), std::make_shared<SingleAnswer>(std::move(take))});
  };
}

bool is_below(std::string_view target, std::string_view path) {
  return target.starts_with(path) &&
         (target.size() == path.size() || target[path.size()] == '/' || target[path.size()] == '?');
}

HttpResponse unauthorized(std::string_view target) {
  auto response = failure(401, "Unauthorized", "Unauthorized");
  if (is_below(target, dashboard_path))
    response.headers["WWW-Authenticate"] = R"(Basic realm="oncue: any name, and a token as the password")";
  return response;
}

HttpResponse failure(int code, const std::string& reason, const std::string& message) {
  return {code, to_text({{"apiVersion", "v1"},
                         {"kind", "Status"},
                         {"metadata", Json::object()},
                         {"status", "Failure"},
                         {"code", code},
                         {"reason", reason},
                         {"message", message}})};
}

}  // namespace oncue
