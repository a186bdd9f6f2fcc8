#pragma once

#include <array>
#include <stdexcept>
#include <tuple>
#include <variant>

#include "core/model/devices.hpp"

// The values and operations of the Common Expression Language, as far as device selectors use them.
namespace oncue::expression {

struct Error : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Value;
using List = std::vector<Value>;

/// The fields are in the order of precedence that Semantic Versioning 2.0 gives them.
struct SemanticVersion {
  std::array<std::int64_t, 3> numbers{};
  bool is_release = true;
  /// A number comes before a word.
  std::vector<std::variant<std::int64_t, std::string>> prerelease;

  bool operator<(const SemanticVersion& other) const {
    return std::tie(numbers, is_release, prerelease) <
           std::tie(other.numbers, other.is_release, other.prerelease);
  }
};

/// `device`, or a map within it. It is looked up in place, so no device is copied.
struct Selection {
  const Device* device = nullptr;
  const std::string* driver = nullptr;
  /// Such as {"attributes", "gpu.example.com"}.
  std::vector<std::string> path;
};

struct Value {
  std::variant<bool, std::int64_t, std::string, Quantity, SemanticVersion, List, Selection> content;

  template <class T>
  const T& as(const char* what) const {
    if (const auto* typed = std::get_if<T>(&content)) return *typed;
    throw Error(std::string("expected ") + what);
  }
  bool truth() const { return as<bool>("true or false"); }
  const std::string& text() const { return as<std::string>("a string"); }
};

/// Empty if the map has no such key.
std::optional<Value> entry(const Value& map, const std::string& key);
bool equal(const Value& left, const Value& right);
/// Negative, zero or positive, as `left` is less than, equal to or greater than `right`.
std::int64_t compare(const Value& left, const Value& right);
bool is_in(const Value& item, const Value& holder);

/// A method's receiver is its first argument. Throws unless `name` is known and takes that many.
using Function = Value (*)(const List& arguments);
Function function_named(const std::string& name, std::size_t arguments);

}  // namespace oncue::expression
