#include "core/schema/custom_resources.hpp"

#include <boost/algorithm/string.hpp>

#include "core/model/multikueue.hpp"
#include "core/schema/value_schemas.hpp"

namespace oncue {
namespace {

Json object_schema(const Type& type);

Json field_schema(const Field& field) {
  auto schema = field.type ? object_schema(*field.type) : scalar_schema(field.scalar);
  if (schema.contains("x-kubernetes-int-or-string")) {
    schema = {{"x-kubernetes-int-or-string", true}, {"anyOf", {{{"type", "integer"}}, {{"type", "string"}}}}};
  } else if (field.min) {
    schema["minimum"] = *field.min;
  }
  return shaped_schema(field, std::move(schema), false);
}

Json object_schema(const Type& type) {
  // These built-in types change with each Kubernetes release, so their fields are preserved without a schema.
  if (type.name == "PodTemplateSpec" || type.name == "ObjectMeta") return scalar_schema(Scalar::Any);
  Json schema{{"type", "object"}};
  for (const auto& [name, field] : type.fields) {
    schema["properties"][name] = field_schema(field);
    if (field.required) schema["required"].push_back(name);
  }
  if (type.name == "LabelSelector") schema["x-kubernetes-map-type"] = "atomic";
  return schema;
}

Json version_of(const Kind& kind, bool stored) {
  auto schema = object_schema(*kind.type);
  schema["description"] = kind.about;
  schema["properties"]["metadata"] = {{"type", "object"}};
  Json version{
      {"name", kind.version}, {"served", true}, {"storage", stored}, {"schema", {{"openAPIV3Schema", schema}}}};
  if (!stored) version["deprecated"] = true;
  if (kind.has_status()) version["subresources"]["status"] = Json::object();
  // Only for the stored version: the API server refuses the same `selectableFields` on two versions whose
  // schemas differ.
  for (const auto& path : stored ? kind.selectable : std::vector<std::string>{})
    version["selectableFields"].push_back({{"jsonPath", "." + path}});
  for (const auto& column : kind.columns) {
    const auto path =
        boost::replace_all_copy(boost::replace_all_copy(column.path, "]", "')]"), "[", "[?(@.type=='");
    auto& printed = version["additionalPrinterColumns"].emplace_back(
        Json{{"name", column.name}, {"type", column.type}, {"jsonPath", "." + path}});
    if (column.wide) printed["priority"] = 1;
  }
  return version;
}

void add_missing_fields(Json& schema, const Json& other) {
  if (schema.contains("items")) add_missing_fields(schema["items"], member(other, "items"));
  if (member(schema, "additionalProperties").is_object()) {
    add_missing_fields(schema["additionalProperties"], member(other, "additionalProperties"));
  }
  if (!schema.contains("properties")) return;
  if (other.contains("x-kubernetes-preserve-unknown-fields") &&
      !schema.contains("x-kubernetes-preserve-unknown-fields")) {
    schema["x-kubernetes-preserve-unknown-fields"] = true;
  }
  for (const auto& [name, field] : member(other, "properties").items()) {
    const auto [at, added] = schema["properties"].emplace(name, field);
    if (!added) add_missing_fields(*at, field);
  }
}

}  // namespace

std::vector<const Kind*> custom_kinds() {
  std::vector<const Kind*> kinds;
  for (const auto& kind : all_kinds()) {
    // The cluster autoscaler installs the definition of ProvisioningRequest.
    if (!kind.type->built_in && kind.name != ProvisioningRequest::kind) kinds.push_back(&kind);
  }
  return kinds;
}

bool needs_conversion(const Kind& kind) {
  // The versions of these two differ only in a dropped field, which the API server prunes by itself.
  return kind.older && kind.older->type != kind.type && kind.name != AdmissionCheck::kind &&
         kind.name != MultiKueueConfig::kind;
}

Json definition_of(const Kind& kind) {
  Json names{{"kind", kind.name},
             {"listKind", kind.name + "List"},
             {"plural", kind.plural},
             {"singular", boost::to_lower_copy(kind.name)}};
  if (!kind.short_names.empty()) names["shortNames"] = kind.short_names;
  auto versions = Json::array();
  if (kind.older) versions.push_back(version_of(*kind.older, false));
  versions.push_back(version_of(kind, true));
  return {{"apiVersion", "apiextensions.k8s.io/v1"},
          {"kind", "CustomResourceDefinition"},
          {"metadata", {{"name", kind.resource()}}},
          {"spec",
           {{"group", kind.group},
            {"scope", kind.namespaced ? "Namespaced" : "Cluster"},
            {"names", names},
            {"versions", versions}}}};
}

Json united(Json definition, const Json& other) {
  auto& versions = definition["spec"]["versions"];
  for (const auto& version : at_path(other, "spec.versions")) {
    const auto same = std::find_if(versions.begin(), versions.end(),
                                   [&](const Json& each) { return each["name"] == version["name"]; });
    if (same != versions.end()) {
      add_missing_fields((*same)["schema"]["openAPIV3Schema"], at_path(version, "schema.openAPIV3Schema"));
    } else {
      versions.emplace_back(version)["storage"] = false;
    }
  }
  return definition;
}

}  // namespace oncue
