#include "actors/api_server/discovery.hpp"

#include <algorithm>

#include "actors/api_server/api_error.hpp"
#include "core/model/digest.hpp"
#include "core/model/lookup.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

Json resource_list(const std::vector<const Kind*>& kinds) {
  Json list{{"apiVersion", "v1"}, {"kind", "APIResourceList"}, {"groupVersion", kinds.front()->api_version}};
  for (const auto* kind : kinds) {
    auto singular = kind->name;
    std::ranges::transform(singular, singular.begin(),
                           [](unsigned char symbol) { return std::tolower(symbol); });
    list["resources"].push_back(
        {{"name", kind->plural},
         {"singularName", singular},
         {"kind", kind->name},
         {"namespaced", kind->namespaced},
         {"shortNames", kind->short_names},
         {"categories", kind->categories},
         {"verbs", {"create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"}}});
    if (!kind->has_status()) continue;
    list["resources"].push_back({{"name", kind->plural + "/status"},
                                 {"singularName", ""},
                                 {"kind", kind->name},
                                 {"namespaced", kind->namespaced},
                                 {"verbs", {"get", "patch", "update"}}});
  }
  return list;
}

/// By path.
std::map<std::string, std::string> print_pages() {
  std::map<std::string, std::vector<const Kind*>> by_path;
  for (const auto& kind : all_kinds()) {
    by_path[group_version_path(kind)].push_back(&kind);
    if (kind.older) by_path[group_version_path(*kind.older)].push_back(kind.older.get());
  }
  std::map<std::string, std::string> pages;
  Json groups{{"apiVersion", "v1"}, {"kind", "APIGroupList"}};
  Json openapi_index;
  for (const auto& [path, kinds] : by_path) {
    pages[path] = to_text(resource_list(kinds));
    const auto address = "/openapi/v3" + path;
    pages[address] = to_text(openapi_document(kinds));
    openapi_index["paths"][path.substr(1)]["serverRelativeURL"] =
        address + "?hash=" + short_digest(pages[address]);
    const auto& kind = *kinds.front();
    if (kind.group.empty() || &kind != find_kind(kind.name)) continue;
    const Json version{{"groupVersion", kind.api_version}, {"version", kind.version}};
    Json group{{"name", kind.group}, {"versions", Json::array({version})}, {"preferredVersion", version}};
    if (kind.older)
      group["versions"].push_back(
          {{"groupVersion", kind.older->api_version}, {"version", kind.older->version}});
    groups["groups"].push_back(group);
    group.update({{"apiVersion", "v1"}, {"kind", "APIGroup"}});
    pages["/apis/" + kind.group] = to_text(group);
  }
  groups["groups"].push_back(visibility_discovery());
  pages["/apis"] = to_text(groups);
  pages["/openapi/v3"] = to_text(openapi_index);
  pages["/api"] = R"({"kind":"APIVersions","versions":["v1"],"serverAddressByClientCIDRs":[]})";
  pages["/version"] = R"({"major":"1","minor":"34","gitVersion":"v1.34.0+oncue","platform":"linux"})";
  return pages;
}

}  // namespace

HttpResponse describe_server(const Route& route) {
  const auto path = "/" + joined(route.steps, "/");
  if (is_health_route(path)) return {.body = "ok", .content_type = "text/plain"};
  // kubectl asks for this before it sends a List. An empty protobuf document leaves validation to the server.
  if (path == "/openapi/v2") return {.content_type = "application/octet-stream"};
  static const auto pages = print_pages();
  const auto* page = lookup(pages, path);
  if (!page) throw ApiError::no_such_route();
  return {.body = *page};
}

}  // namespace oncue
