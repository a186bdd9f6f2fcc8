#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/schema/json.hpp"

// The kinds and types that the files in definitions/ describe. The README.md there explains each attribute.
namespace oncue {

struct Type;

enum class Scalar {
  Any,
  String,
  Boolean,
  Int32,
  Int64,
  Number,
  Quantity,
  IntOrString,
  Time,
  MicroTime,
  Duration
};

struct Field {
  enum class Shape { One, List, Map };

  std::string name;
  std::string about;
  Shape shape = Shape::One;
  /// The type of the value, or of each item. If it is null, `scalar` applies.
  const Type* type = nullptr;
  Scalar scalar = Scalar::Any;

  bool required = false;
  bool immutable = false;
  bool ignored = false;
  Json default_value;
  std::vector<std::string> allowed;
  std::optional<std::int64_t> min;
  std::optional<std::int64_t> max;
  std::string format;
  std::optional<std::size_t> longest;
  std::optional<std::size_t> fewest;
  std::optional<std::size_t> most;

  std::vector<std::string> keys;
  bool is_set = false;
  /// False for built-in lists: Kubernetes merges them by key, but lets some of them repeat a key.
  bool keys_are_unique = true;

  std::uint32_t number = 0;
  bool keeps_zero = false;
  bool is_inline = false;
};

/// The schema of a JSON object, such as a PodSpec.
struct Type {
  std::string name;
  bool built_in = false;
  /// By JSON name. Includes the fields of inline members.
  std::map<std::string, Field, std::less<>> fields;
  /// By protobuf field number.
  std::map<std::uint32_t, Field> numbered;

  const Field* field(std::string_view field_name) const;
};

struct Column {
  std::string name;
  std::string path;
  std::string type;
  bool wide = false;
};

/// An API resource in one version: its names, scope, printer columns and schema.
struct Kind {
  std::string name;
  std::string api_version;
  /// Empty for the core group.
  std::string group;
  std::string version;
  std::string plural;
  std::string about;
  std::vector<std::string> short_names;
  std::vector<std::string> categories;
  bool namespaced = false;
  /// Paths that a field selector may name, besides the name and the namespace.
  std::vector<std::string> selectable;
  std::vector<Column> columns;
  const Type* type = nullptr;
  /// The same kind in v1beta1, if it is one of Kueue's.
  std::shared_ptr<const Kind> older;
  /// The path of the field that the scale subresource sets. Empty if the kind has no such subresource.
  std::string replicas;
  /// The kind has no status subresource, so its status is written with the rest of the object.
  bool status_is_plain = false;
  /// Owns `type` and its nested types, for a kind that a CustomResourceDefinition added.
  std::shared_ptr<const void> types;

  bool has_status() const { return !status_is_plain && type->field("status") != nullptr; }
  /// Such as "jobs.batch".
  std::string resource() const { return group.empty() ? plural : plural + "." + group; }
};

const std::vector<Kind>& all_kinds();
/// Null if there is none.
const Kind* find_kind(std::string_view name);
const Type& type_named(const std::string& name);

/// The text of each file in definitions/. The build generates this function.
std::vector<std::string_view> definition_files();

}  // namespace oncue
