#include "actors/api_server/discovery.hpp"

#include <algorithm>

#include "actors/api_server/api_error.hpp"
#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

Json resource_list(const std::vector<const Kind*>& kinds) {
  Json list{{"apiVersion", "v1"}, {"kind", "APIResourceList"}, {"groupVersion", kinds.front()->api_version}};
  for (const auto* kind : kinds) {
    auto singular = api_name(*kind);
    std::ranges::transform(singular, singular.begin(),
                           [](unsigned char symbol) { return std::tolower(symbol); });
    list["resources"].push_back(
        {{"name", kind->plural},
         {"singularName", singular},
         {"kind", api_name(*kind)},
         {"namespaced", kind->namespaced},
         {"shortNames", kind->short_names},
         {"categories", kind->categories},
         {"verbs", {"create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"}}});
    if (!kind->replicas.empty()) {
      list["resources"].push_back({{"name", kind->plural + "/scale"},
                                   {"singularName", ""},
                                   {"group", "autoscaling"},
                                   {"version", "v1"},
                                   {"kind", "Scale"},
                                   {"namespaced", kind->namespaced},
                                   {"verbs", {"get", "patch", "update"}}});
    }
    if (!kind->has_status()) continue;
    list["resources"].push_back({{"name", kind->plural + "/status"},
                                 {"singularName", ""},
                                 {"kind", api_name(*kind)},
                                 {"namespaced", kind->namespaced},
                                 {"verbs", {"get", "patch", "update"}}});
  }
  return list;
}

/// The discovery and OpenAPI documents, by path.
std::map<std::string, std::string> print_pages(const Database& database) {
  std::map<std::string, std::vector<const Kind*>> by_path;
  std::map<std::string, Json> versions;
  const auto add = [&](const Kind& kind) {
    auto& kinds = by_path[group_version_path(kind)];
    if (kinds.empty() && !kind.group.empty())
      versions[kind.group].push_back({{"groupVersion", kind.api_version}, {"version", kind.version}});
    kinds.push_back(&kind);
  };
  for (const auto* kind : database.kinds()) {
    add(*kind);
    if (kind->older) add(*kind->older);
  }
  std::map<std::string, std::string> pages;
  Json openapi_index;
  for (const auto& [path, kinds] : by_path) {
    pages[path] = to_text(resource_list(kinds));
    const auto address = "/openapi/v3" + path;
    pages[address] = to_text(openapi_document(kinds));
    openapi_index["paths"][path.substr(1)]["serverRelativeURL"] =
        address + "?hash=" + short_digest(pages[address]);
  }
  Json groups{{"apiVersion", "v1"}, {"kind", "APIGroupList"}};
  for (const auto& [name, served] : versions) {
    Json group{{"name", name}, {"versions", served}, {"preferredVersion", served[0]}};
    groups["groups"].push_back(group);
    group.update({{"apiVersion", "v1"}, {"kind", "APIGroup"}});
    pages["/apis/" + name] = to_text(group);
  }
  for (const auto* api : visibility_apis()) groups["groups"].push_back(api->discovery());
  pages["/apis"] = to_text(groups);
  pages["/openapi/v3"] = to_text(openapi_index);
  pages["/api"] = R"({"kind":"APIVersions","versions":["v1"],"serverAddressByClientCIDRs":[]})";
  pages["/version"] = R"({"major":"1","minor":"34","gitVersion":"v1.34.0+oncue","platform":"linux"})";
  return pages;
}

}  // namespace

void Discovery::observe(const std::vector<Revision>& revisions) {
  if (std::ranges::any_of(revisions,
                          [](const Revision& each) { return each.after->kind->name == definition_kind; }))
    pages_.clear();
}

HttpResponse Discovery::answer(const Route& route, const Database& database) {
  const auto path = "/" + joined(route.steps, "/");
  if (is_health_route(path)) return {.body = "ok", .content_type = "text/plain"};
  // kubectl asks for this before it sends a List. An empty protobuf document leaves validation to the server.
  if (path == "/openapi/v2") return {.content_type = "application/octet-stream"};
  if (pages_.empty()) pages_ = print_pages(database);
  const auto* page = lookup(pages_, path);
  if (!page) throw ApiError::no_such_route();
  return {.body = *page};
}

}  // namespace oncue
