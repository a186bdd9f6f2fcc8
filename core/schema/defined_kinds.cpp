#include "core/schema/defined_kinds.hpp"

#include <array>
#include <list>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/model/accounting.hpp"
#include "core/model/multikueue.hpp"

namespace oncue {
namespace {

const Json& stored_version(const Json& definition) {
  const auto& versions = at_path(definition, "spec.versions");
  const auto at = std::find_if(versions.begin(), versions.end(),
                               [](const Json& each) { return member(each, "storage") == true; });
  return at == versions.end() ? member(versions, "") : *at;
}

/// Builds `Type`s from an OpenAPI schema. What `Field` cannot express, such as a pattern or a CEL rule, is not
/// checked.
class TypeMaker {
 public:
  const Type& root_of(const Json& schema, const std::string& kind) {
    auto& type = type_of(schema, kind);
    for (const auto* name : {"apiVersion", "kind"})
      type.fields[name] = {.name = name, .scalar = Scalar::String};
    type.fields["metadata"] = {.name = "metadata", .type = &type_named("ObjectMeta")};
    if (!schema.contains("properties") || member(schema, "x-kubernetes-preserve-unknown-fields") == true) {
      for (const auto* name : {"spec", "status"}) type.fields.try_emplace(name, Field{.name = name});
    }
    return type;
  }

 private:
  Type& type_of(const Json& schema, const std::string& name) {
    auto& type = types_.emplace_back(Type{name});
    for (const auto& [key, property] : member(schema, "properties").items()) {
      auto& field = type.fields[key] = {.name = key,
                                        .about = text_of(member(property, "description")),
                                        .required = contains(member(schema, "required"), key)};
      field.default_value = member(property, "default");
      read_shape(field, property, fmt::format("{}.{}", name, key));
    }
    return type;
  }

  void read_shape(Field& field, const Json& schema, const std::string& name) {
    if (member(schema, "type") == "array") {
      field.shape = Field::Shape::List;
      read_value(field, member(schema, "items"), name);
      const auto keys = texts_of(member(schema, "x-kubernetes-list-map-keys"));
      if (field.type &&
          std::ranges::all_of(keys, [&](const auto& key) { return field.type->field(key) != nullptr; }))
        field.keys = keys;
    } else if (member(schema, "additionalProperties").is_object()) {
      field.shape = Field::Shape::Map;
      read_value(field, schema["additionalProperties"], name);
    } else {
      read_value(field, schema, name);
    }
  }

  void read_value(Field& field, const Json& schema, const std::string& name) {
    static const std::map<std::string, Scalar> scalars{{"string", Scalar::String},
                                                       {"boolean", Scalar::Boolean},
                                                       {"integer", Scalar::Int64},
                                                       {"number", Scalar::Number}};
    if (member(schema, "properties").is_object() &&
        member(schema, "x-kubernetes-preserve-unknown-fields") != true)
      field.type = &type_of(schema, name);
    field.scalar = member(schema, "x-kubernetes-int-or-string") == true
                       ? Scalar::IntOrString
                       : value_of(scalars, text_of(member(schema, "type")));
    // Kubernetes' CRD generators mark a quantity only by this pattern on an int-or-string field.
    if (field.scalar == Scalar::IntOrString &&
        text_of(member(schema, "pattern")).find("[KMGTPE]i") != std::string::npos)
      field.scalar = Scalar::Quantity;
    if (field.scalar == Scalar::String) field.allowed = texts_of(member(schema, "enum"));
    if (field.scalar != Scalar::Int64) return;
    if (member(schema, "minimum").is_number_integer()) field.min = schema["minimum"].get<std::int64_t>();
    if (member(schema, "maximum").is_number_integer()) field.max = schema["maximum"].get<std::int64_t>();
  }

  std::list<Type> types_;
};

std::vector<Column> columns_of(const Json& version) {
  std::vector<Column> columns;
  for (const auto& given : member(version, "additionalPrinterColumns")) {
    const auto& path = text_of(member(given, "jsonPath"));
    if (!path.starts_with('.') || path.find('[') != std::string::npos) continue;
    columns.push_back({text_of(member(given, "name")), path.substr(1), text_of(member(given, "type")),
                       member(given, "priority") > 0});
  }
  if (columns.empty()) columns.push_back({"Age", "metadata.creationTimestamp", "date"});
  return columns;
}

}  // namespace

std::string qualified_kind(std::string_view api_version, const std::string& kind) {
  static constexpr std::array added_later{Budget::kind, UsageRecord::kind, secret_kind, MultiKueueCluster::kind,
                                          MultiKueueConfig::kind};
  const auto group = api_version == "v1" ? "" : api_version.substr(0, api_version.find('/'));
  return contains(added_later, kind) && group != find_kind(kind)->group ? fmt::format("{}.{}", kind, group)
                                                                        : kind;
}

Kind kind_defined_by(const Json& definition) {
  const auto& spec = definition["spec"];
  const auto& names = spec["names"];
  const auto& version = stored_version(definition);
  const auto& schema = at_path(version, "schema.openAPIV3Schema");
  const auto maker = std::make_shared<TypeMaker>();
  const auto& type = maker->root_of(schema, text_of(names["kind"]));
  const auto& replicas = text_of(at_path(version, "subresources.scale.specReplicasPath"));
  return {.name = qualified_kind(text_of(spec["group"]), type.name),
          .api_version = text_of(spec["group"]) + "/" + text_of(version["name"]),
          .group = text_of(spec["group"]),
          .version = text_of(version["name"]),
          .plural = text_of(names["plural"]),
          .about = text_of(member(schema, "description")),
          .short_names = texts_of(member(names, "shortNames")),
          .categories = texts_of(member(names, "categories")),
          .namespaced = spec["scope"] == "Namespaced",
          .columns = columns_of(version),
          .type = &type,
          .replicas = replicas.starts_with('.') ? replicas.substr(1) : "",
          .status_is_plain = at_path(version, "subresources.status").is_null(),
          .types = maker};
}

void check_definition(const Json& definition, const Json& before, Findings& findings) {
  const auto& spec = definition["spec"];
  const auto name = text_of(spec["names"]["plural"]) + "." + text_of(spec["group"]);
  if (at_path(definition, "metadata.name") != name)
    findings.refuse("metadata.name", "Invalid value: must be " + name);
  const auto& stored = member(stored_version(definition), "name");
  if (stored.is_null()) findings.refuse("spec.versions", "Invalid value: one must have storage: true");
  if (!before.is_null() && stored != member(stored_version(before), "name"))
    findings.refuse("spec.versions",
                    "Invalid value: the stored version is immutable; delete the definition first");
  for (const auto& version : spec["versions"]) {
    if (version["name"] != stored && member(version, "served") == true)
      findings.not_acted_on(entry_path("spec.versions", text_of(version["name"])));
  }
}

Json status_of_definition(const Json& definition) {
  Json status{{"acceptedNames", at_path(definition, "spec.names")},
              {"storedVersions", Json::array({member(stored_version(definition), "name")})}};
  for (const auto* type : {"NamesAccepted", "Established"}) {
    status["conditions"].push_back({{"type", type},
                                    {"status", "True"},
                                    {"reason", type},
                                    {"lastTransitionTime", at_path(definition, "metadata.creationTimestamp")}});
  }
  return status;
}

Kind without_schema(Kind kind) {
  const auto maker = std::make_shared<TypeMaker>();
  kind.type = &maker->root_of(nullptr, kind.name);
  kind.types = maker;
  return kind;
}

}  // namespace oncue
