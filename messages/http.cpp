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
