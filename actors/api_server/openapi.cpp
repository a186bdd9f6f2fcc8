#include "actors/api_server/discovery.hpp"
#include "core/common/lookup.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/value_schemas.hpp"

namespace oncue {
namespace {

std::string component_name(const Type& type) { return "oncue." + type.name; }
Json reference_to(const Type& type) { return {{"$ref", "#/components/schemas/" + component_name(type)}}; }

void add_component(const Type& type, Json& components);

Json field_schema(const Field& field, bool built_in, Json& components) {
  auto schema =
      field.type ? Json{{"allOf", Json::array({reference_to(*field.type)})}} : scalar_schema(field.scalar);
  if (field.type) add_component(*field.type, components);
  if (field.min) schema["minimum"] = *field.min;
  return shaped_schema(field, std::move(schema), built_in);
}

void add_component(const Type& type, Json& components) {
  if (!components.emplace(component_name(type), nullptr).second) return;
  Json schema{{"type", "object"}};
  for (const auto& [name, field] : type.fields) {
    schema["properties"][name] = field_schema(field, type.built_in, components);
    if (field.required) schema["required"].push_back(name);
  }
  components[component_name(type)] = std::move(schema);
}

/// The OpenAPI operations of a resource. From them kubectl learns its kind, how to patch it, and that the
/// server validates fields.
Json operations(const Kind& kind, const Json& identity) {
  const Json content{{"schema", reference_to(*kind.type)}};
  const Json read{
      {"x-kubernetes-group-version-kind", identity},
      {"responses", {{"200", {{"description", "OK"}, {"content", {{"application/json", content}}}}}}}};
  auto patch = read;
  for (const auto* name : {"dryRun", "fieldManager", "fieldValidation", "force"}) {
    patch["parameters"].push_back({{"name", name}, {"in", "query"}, {"schema", {{"type", "string"}}}});
  }
  auto& media = patch["requestBody"]["content"];
  for (const auto* name :
       {"application/apply-patch+yaml", "application/json-patch+json", "application/merge-patch+json"}) {
    media[name] = Json::object();
  }
  if (kind.type->built_in) media["application/strategic-merge-patch+json"] = Json::object();
  return {{"get", read}, {"patch", patch}};
}

}  // namespace

Json openapi_document(const std::vector<const Kind*>& kinds) {
  Json document{{"openapi", "3.0.0"}, {"info", {{"title", "oncue"}, {"version", kinds.front()->api_version}}}};
  auto components = Json::object();
  for (const auto* kind : kinds) {
    const Json identity{{"group", kind->group}, {"version", kind->version}, {"kind", api_name(*kind)}};
    add_component(*kind->type, components);
    components[component_name(*kind->type)].update(
        {{"description", kind->about}, {"x-kubernetes-group-version-kind", Json::array({identity})}});
    const auto path = group_version_path(*kind) + (kind->namespaced ? "/namespaces/{namespace}/" : "/") +
                      kind->plural + "/{name}";
    document["paths"][path] = operations(*kind, identity);
  }
  document["components"]["schemas"] = std::move(components);
  return document;
}

}  // namespace oncue
