#include "net/kubernetes/listing.hpp"

#include <fmt/core.h>

namespace oncue {

HttpRequest page_request(const std::string& collection, const std::string& token) {
  return {"GET", collection + (collection.find('?') == std::string::npos ? "?" : "&") + "limit=500" +
                     (token.empty() ? "" : "&continue=" + percent_encoded(token))};
}

void for_each_item(ApiClient& client, const std::string& collection, const std::function<void(Json)>& visit,
                   const std::function<void()>& on_restart) {
  std::string token;
  do {
    auto response = client.call(page_request(collection, token));
    if (response.code == 410 && !token.empty()) {
      // The token has expired. Paging again could take as long as before, so ask for everything at once.
      if (on_restart) on_restart();
      response = client.call({"GET", collection});
    }
    if (response.code == 404) break;
    if (response.code != 200) {
      const auto problem = fmt::format("cannot list {}: {}", collection, problem_in(response));
      response.code == 403 ? throw Forbidden(problem) : throw BadInput(problem);
    }
    auto page = parse_json(response.body);
    for (auto& item : page["items"]) visit(std::move(item));
    token = text_of(at_path(page, "metadata.continue"));
  } while (!token.empty());
}

std::vector<Json> list_all(ApiClient& client, const std::string& collection) {
  std::vector<Json> items;
  for_each_item(
      client, collection, [&](Json item) { items.push_back(std::move(item)); }, [&] { items.clear(); });
  return items;
}

}  // namespace oncue
