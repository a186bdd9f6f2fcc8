#include "core/schema/schema.hpp"

#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/schema/versions.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

template <class Number>
std::optional<Number> number(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<Number>());
}

class Definitions {
 public:
  Definitions() {
    std::vector<Json> files;
    std::map<std::string, Json> likenesses;
    for (const auto text : definition_files()) files.push_back(parse_yaml_document(std::string(text)));
    for (const auto& file : files) {
      for (const auto& [name, fields] : member(file, "types").items()) {
        types[name] = {.name = name, .built_in = file.contains("builtIn")};
      }
    }
    for (const auto& file : files) {
      for (const auto& [name, fields] : member(file, "types").items()) {
        if (fields.contains("$like")) likenesses[name] = fields;
        read_fields(types.at(name), fields);
      }
    }
    for (const auto& [name, rows] : likenesses) {
      for (const auto& field : types.at(text_of(rows["$like"])).fields) {
        if (!rows.contains(field.first)) types.at(name).fields.insert(field);
      }
    }
    for (auto& [name, type] : types) flatten(type);
    for (const auto& file : files) {
      for (const auto& row : member(file, "kinds")) kinds.push_back(read_kind(row));
    }
    for (auto& kind : kinds) add_older_version(kind);
    add_header(types.at("Configuration"));
  }

  std::map<std::string, Type> types;
  std::vector<Kind> kinds;

 private:
  void read_value_type(Field& field, const Json& row) const {
    static const std::map<std::string, Scalar> scalars{
        {"any", Scalar::Any},           {"string", Scalar::String},
        {"boolean", Scalar::Boolean},   {"int32", Scalar::Int32},
        {"int64", Scalar::Int64},       {"number", Scalar::Number},
        {"quantity", Scalar::Quantity}, {"intOrString", Scalar::IntOrString},
        {"time", Scalar::Time},         {"microTime", Scalar::MicroTime},
        {"duration", Scalar::Duration}};
    if (row.contains("list")) field.shape = Field::Shape::List;
    if (row.contains("map")) field.shape = Field::Shape::Map;
    const auto name = text_of(member(row, "type")) + text_of(member(row, "list")) + text_of(member(row, "map"));
    if (const auto* scalar = lookup(scalars, name)) {
      field.scalar = *scalar;
    } else {
      field.type = &types.at(name);
    }
  }

  void read_fields(Type& type, const Json& rows) const {
    for (const auto& [name, row] : rows.items()) {
      if (!row.is_object()) continue;
      Field field{.name = name,
                  .about = text_of(member(row, "about")),
                  .required = row.contains("required"),
                  .immutable = row.contains("immutable"),
                  .ignored = row.contains("ignored"),
                  .allowed = texts_of(member(row, "enum")),
                  .min = number<std::int64_t>(member(row, "min")),
                  .max = number<std::int64_t>(member(row, "max")),
                  .format = text_of(member(row, "format")),
                  .longest = number<std::size_t>(member(row, "longest")),
                  .fewest = number<std::size_t>(member(row, "fewest")),
                  .most = number<std::size_t>(member(row, "most")),
                  .keys = texts_of(row.contains("keys") ? row["keys"] : member(row, "mergeKey")),
                  .is_set = row.contains("set"),
                  .keys_are_unique = !type.built_in,
                  .number = number<std::uint32_t>(member(row, "number")).value_or(0),
                  .keeps_zero = row.contains("keepZero"),
                  .is_inline = row.contains("inline")};
      field.default_value = member(row, "default");
      read_value_type(field, row);
      if (field.number != 0) type.numbered[field.number] = field;
      if (!field.is_inline) type.fields[name] = std::move(field);
    }
  }

  static void flatten(Type& type) {
    for (const auto& [number, field] : type.numbered) {
      if (field.is_inline) type.fields.insert(field.type->fields.begin(), field.type->fields.end());
    }
  }

  static void add_header(Type& type) {
    type.fields["apiVersion"] = {
        .name = "apiVersion", .about = "The group and version of the API.", .scalar = Scalar::String};
    type.fields["kind"] = {.name = "kind", .about = "The kind of object.", .scalar = Scalar::String};
  }

  void add_older_version(Kind& kind) {
    if (kind.api_version != names::kueue_api_version) return;
    auto older = kind;
    older.api_version = older_api_version;
    older.version = "v1beta1";
    if (auto* type = lookup(types, "v1beta1." + kind.name)) {
      add_header(*type);
      older.type = type;
    }
    for (auto& column : older.columns) {
      if (column.path == "spec.cohortName") column.path = "spec.cohort";
    }
    kind.older = std::make_shared<const Kind>(std::move(older));
  }

  Kind read_kind(const Json& row) {
    const auto& api_version = text_of(row["apiVersion"]);
    const auto slash = api_version.find('/');
    auto& type = types.at(text_of(row["kind"]));
    add_header(type);
    Kind kind{.name = type.name,
              .api_version = api_version,
              .group = slash == std::string::npos ? "" : api_version.substr(0, slash),
              .version = api_version.substr(slash + 1),
              .plural = text_of(row["plural"]),
              .about = text_of(row["about"]),
              .short_names = texts_of(member(row, "shortNames")),
              .categories = texts_of(member(row, "categories")),
              .namespaced = row.contains("namespaced"),
              .selectable = texts_of(member(row, "selectable")),
              .type = &type,
              .replicas = text_of(member(row, "replicas"))};
    for (const auto& column : row["columns"]) {
      kind.columns.push_back({text_of(column["name"]), text_of(column["path"]), column.value("type", "string"),
                              column.contains("wide")});
    }
    return kind;
  }
};

const Definitions& definitions() {
  static const Definitions loaded;
  return loaded;
}

}  // namespace

const Field* Type::field(std::string_view field_name) const { return lookup(fields, field_name); }

const std::vector<Kind>& all_kinds() { return definitions().kinds; }

const Kind* find_kind(std::string_view name) { return named(all_kinds(), name); }

const Type& type_named(const std::string& name) { return definitions().types.at(name); }

}  // namespace oncue
