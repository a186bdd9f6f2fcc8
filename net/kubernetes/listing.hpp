#pragma once

#include "core/schema/paths.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

class Forbidden : public BadInput {
 public:
  using BadInput::BadInput;
};

/// The request for one page of a collection. `token` is the `continue` token, empty for the first page.
HttpRequest page_request(const std::string& collection, const std::string& token);

/// Every item of a collection, or none if the server does not have it. Blocks. Throws Forbidden, or another
/// BadInput.
std::vector<Json> list_all(ApiClient& client, const std::string& collection);
/// The same, with one page in memory at a time. If the list has to start again, it calls `on_restart`, and then
/// visits items a second time.
void for_each_item(ApiClient& client, const std::string& collection, const std::function<void(Json)>& visit,
                   const std::function<void()>& on_restart = {});

}  // namespace oncue
