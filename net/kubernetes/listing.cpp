#include "net/kubernetes/listing.hpp"

#include <fmt/core.h>

namespace oncue {

HttpRequest page_request(const std::string& collection, const std::string& token) {
  return {"GET", collection + "?limit=500" + (token.empty() ? "" : "&continue=" + percent_encoded(token))};
}

std::vector<Json> list_all(ApiClient& client, const std::string& collection) {
  std::vector<Json> items;
  std::string token;
  do {
    auto response = client.call(page_request(collection, token));
    if (response.code == 410 && !token.empty()) {
      // The token has expired. Paging again could take as long as before, so ask for everything at once.
      items.clear();
      response = client.call({"GET", collection});
    }
    if (response.code == 404) break;
    if (response.code != 200) {
      const auto problem = fmt::format("cannot list {}: {}", collection, problem_in(response));
      response.code == 403 ? throw Forbidden(problem) : throw BadInput(problem);
    }
    auto page = parse_json(response.body);
    for (auto& item : page["items"]) items.push_back(std::move(item));
    token = text_of(at_path(page, "metadata.continue"));
  } while (!token.empty());
  return items;
}

}  // namespace oncue
