#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/schema/json.hpp"

// The kinds and types of definitions/, whose README explains each attribute.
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
  /// Of the value, or of each item. `scalar` counts only where this is null.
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
  /// Kubernetes merges its own lists by key, but lets some of them repeat one.
  bool keys_are_unique = true;

  std::uint32_t number = 0;
  bool keeps_zero = false;
  bool is_inline = false;
};

struct Type {
  std::string name;
  bool built_in = false;
  /// As JSON has them: the fields of an inline member are among them.
  std::map<std::string, Field, std::less<>> fields;
  /// As protobuf has them.
  std::map<std::uint32_t, Field> numbered;

  const Field* field(std::string_view field_name) const;
};

struct Column {
  std::string name;
  std::string path;
  std::string type;
  bool wide = false;
};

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
  /// The path of the number that the scale subresource sets. Empty if it has none.
  std::string replicas;
  /// Its status is written with the rest.
  bool status_is_plain = false;
  /// Keeps the types of a kind that a definition has added.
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
