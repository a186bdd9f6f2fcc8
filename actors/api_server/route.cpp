#include "actors/api_server/route.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "actors/api_server/api_error.hpp"
#include "core/common/lookup.hpp"
#include "core/schema/json_text.hpp"

namespace oncue {
namespace {

void find_objects(Route& route, const std::vector<const Kind*>& kinds) {
  const auto& steps = route.steps;
  std::size_t at = !steps.empty() && steps[0] == "api" ? 2 : 3;
  if (steps.size() <= at || (at == 3 && steps[0] != "apis")) return;
  const auto api_version = at == 2 ? steps[1] : steps[1] + "/" + steps[2];
  if (steps[at] == "namespaces" && steps.size() > at + 2 && steps[at + 2] != "status") {
    route.key.namespace_ = steps[at + 1];
    at += 2;
  }
  const auto found = std::ranges::find_if(kinds, [&](const Kind* each) {
    return each->plural == steps[at] &&
           (each->api_version == api_version || (each->older && each->older->api_version == api_version));
  });
  if (found == kinds.end()) throw ApiError::no_such_route();
  const auto* kind = route.kind = *found;
  route.served = kind->api_version == api_version ? route.kind : kind->older.get();
  if (steps.size() > at + 1) route.key.name = steps[at + 1];
  route.status = steps.size() == at + 3 && steps[at + 2] == "status" && kind->has_status();
  route.scale = steps.size() == at + 3 && steps[at + 2] == "scale" && !kind->replicas.empty();
  const bool scoped = !route.key.namespace_.empty();
  if ((steps.size() > at + 2 && !route.status && !route.scale) || (scoped && !kind->namespaced) ||
      (!scoped && kind->namespaced && !route.key.name.empty())) {
    throw ApiError::no_such_route();
  }
}

LabelSelector selector_in(const Route& route, const std::string& name) {
  auto selector = LabelSelector::parse(route.parameter(name));
  if (!selector)
    throw ApiError::bad_request(
        fmt::format("{} \"{}\" cannot be read; write it like a=b,c!=d", name, route.parameter(name)));
  return std::move(*selector);
}

Labels fields_named(const LabelSelector& selector, const Stored& stored) {
  Labels fields;
  for (const auto& requirement : selector.match_expressions) {
    const auto& path = requirement.key;
    auto pointer = "/" + path;
    std::ranges::replace(pointer, '.', '/');
    fields[path] = path == "metadata.name" ? stored.metadata().name : string_at(stored.text, pointer);
  }
  return fields;
}

}  // namespace

Route Route::parse(std::string_view target, const Database& database) {
  Route route{RequestTarget::parse(target)};
  find_objects(route, database.kinds());
  return route;
}

Filter::Filter(const Route& route)
    : kind(route.kind),
      key(route.key),
      labels(selector_in(route, "labelSelector")),
      fields(selector_in(route, "fieldSelector")) {
  auto known = kind->selectable;
  known.insert(known.begin(), {"metadata.name", "metadata.namespace"});
  for (const auto& requirement : fields.match_expressions) {
    if (contains(known, requirement.key)) continue;
    throw ApiError::bad_request(
        fmt::format("field label not supported: {}; use one of {}", requirement.key, joined(known, ", ")));
  }
}

bool Filter::passes(const Stored& stored) const {
  const auto& metadata = stored.metadata();
  return (key.namespace_.empty() || key.namespace_ == metadata.namespace_) &&
         (key.name.empty() || key.name == metadata.name) && labels.selects(metadata.labels) &&
         fields.selects(fields_named(fields, stored));
}

std::vector<Ref<Stored>> Filter::pick(const Database& database) const {
  std::vector<Ref<Stored>> picked;
  const auto& table = database.table(kind->name);
  for (auto at = table.lower_bound({key.namespace_});
       at != table.end() && (key.namespace_.empty() || at->first.namespace_ == key.namespace_); ++at) {
    if (passes(*at->second)) picked.push_back(at->second);
  }
  return picked;
}

}  // namespace oncue
