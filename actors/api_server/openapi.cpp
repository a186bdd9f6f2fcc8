#include "actors/api_server/discovery.hpp"
#include "core/model/lookup.hpp"

namespace oncue {
namespace {

Json scalar_schema(Scalar scalar) {
  switch (scalar) {
    case Scalar::Any: return {{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}};
    case Scalar::Boolean: return {{"type", "boolean"}};
    case Scalar::Int32: return {{"type", "integer"}, {"format", "int32"}};
    case Scalar::Int64: return {{"type", "integer"}, {"format", "int64"}};
    case Scalar::Number: return {{"type", "number"}};
    case Scalar::Quantity:
    case Scalar::IntOrString:
      return {{"x-kubernetes-int-or-string", true}, {"type", "string"}, {"format", "int-or-string"}};
    case Scalar::Time:
    case Scalar::MicroTime: return {{"type", "string"}, {"format", "date-time"}};
    case Scalar::String:
    case Scalar::Duration: break;
  }
  return {{"type", "string"}};
}

std::string component_name(const Type& type) { return "oncue." + type.name; }
Json reference_to(const Type& type) { return {{"$ref", "#/components/schemas/" + component_name(type)}}; }

void add_component(const Type& type, Json& components);

Json list_schema(const Field& field, const Json& item, bool built_in) {
  Json schema{{"type", "array"}, {"items", item}, {"x-kubernetes-list-type", field.is_set ? "set" : "atomic"}};
  if (!field.keys.empty())
    schema.update({{"x-kubernetes-list-type", "map"}, {"x-kubernetes-list-map-keys", field.keys}});
  if (built_in && !field.keys.empty()) schema["x-kubernetes-patch-merge-key"] = field.keys.front();
  if (built_in && (field.is_set || !field.keys.empty())) {
    schema["x-kubernetes-patch-strategy"] = field.name == "volumes" ? "merge,retainKeys" : "merge";
  }
  if (field.fewest) schema["minItems"] = *field.fewest;
  if (field.most) schema["maxItems"] = *field.most;
  return schema;
}

Json field_schema(const Field& field, bool built_in, Json& components) {
  auto schema =
      field.type ? Json{{"allOf", Json::array({reference_to(*field.type)})}} : scalar_schema(field.scalar);
  if (field.type) add_component(*field.type, components);
  if (!field.allowed.empty()) schema["enum"] = field.allowed;
  if (field.min) schema["minimum"] = *field.min;
  if (field.shape == Field::Shape::List) schema = list_schema(field, schema, built_in);
  if (field.shape == Field::Shape::Map) schema = {{"type", "object"}, {"additionalProperties", schema}};
  if (!field.default_value.is_null()) schema["default"] = field.default_value;
  if (!field.about.empty())
    schema["description"] = field.about + (field.ignored ? " oncue does not act on it." : "");
  return schema;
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

/// kubectl reads from these which kind a resource has, how to patch it, and that the server validates fields.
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
    const Json identity{{"group", kind->group}, {"version", kind->version}, {"kind", kind->name}};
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
