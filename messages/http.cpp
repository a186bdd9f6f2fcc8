#include "messages/http.hpp"

#include "core/schema/json.hpp"

namespace oncue {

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
