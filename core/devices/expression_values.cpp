#include "core/devices/expression_values.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue::expression {
namespace {

std::vector<std::string_view> between_dots(std::string_view text) {
  std::vector<std::string_view> parts;
  for (auto dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
    parts.push_back(text.substr(0, dot));
    text.remove_prefix(dot + 1);
  }
  parts.push_back(text);
  return parts;
}

/// Build metadata, after a "+", has no precedence.
Value semantic_version(const std::string& text) {
  const auto refusal = [&] { return Error(fmt::format("\"{}\" is not a version such as 1.2.3", text)); };
  const auto compared = std::string_view(text).substr(0, text.find('+'));
  const auto dash = compared.find('-');
  SemanticVersion version{.is_release = dash == std::string_view::npos};
  const auto numbers = between_dots(compared.substr(0, dash));
  if (numbers.size() != version.numbers.size()) throw refusal();
  std::ranges::transform(numbers, version.numbers.begin(), [&](std::string_view digits) {
    if (const auto number = parse_integer(digits)) return *number;
    throw refusal();
  });
  if (version.is_release) return {std::move(version)};
  for (const auto part : between_dots(compared.substr(dash + 1))) {
    if (part.empty()) throw refusal();
    if (const auto number = part.front() == '-' ? std::nullopt : parse_integer(part)) {
      version.prerelease.emplace_back(*number);
    } else {
      version.prerelease.emplace_back(std::string(part));
    }
  }
  return {std::move(version)};
}

Value quantity(const std::string& text) {
  if (const auto amount = Quantity::parse(text)) return {*amount};
  throw Error(fmt::format("\"{}\" is not a quantity", text));
}

Value value_in(const DeviceCapacity& capacity) { return {capacity.value}; }

Value value_in(const DeviceAttribute& attribute) {
  if (attribute.int_) return {*attribute.int_};
  if (attribute.bool_) return {*attribute.bool_};
  if (attribute.version) return semantic_version(*attribute.version);
  if (attribute.string) return {*attribute.string};
  throw Error("attributes that are lists are not supported");
}

/// A name without a domain is in the driver's domain.
template <class Map>
std::optional<Value> qualified(const Map& map, const Selection& within, const std::string& name) {
  const auto& domain = within.path.back();
  const auto* found = lookup(map, domain + "/" + name);
  if (!found && domain == *within.driver) found = lookup(map, name);
  return found ? std::optional(value_in(*found)) : std::nullopt;
}

Value recased(std::string text, char from, char to) {
  for (auto& symbol : text) {
    if (symbol >= from && symbol <= from + ('z' - 'a')) symbol = static_cast<char>(symbol - from + to);
  }
  return {std::move(text)};
}

}  // namespace

std::optional<Value> entry(const Value& map, const std::string& key) {
  auto selection = map.as<Selection>("a map");
  if (selection.path.size() == 2) {
    return selection.path.front() == "attributes" ? qualified(selection.device->attributes, selection, key)
                                                  : qualified(selection.device->capacity, selection, key);
  }
  if (selection.path.empty() && key == "driver") return Value{*selection.driver};
  if (selection.path.empty() && key != "attributes" && key != "capacity") return std::nullopt;
  selection.path.push_back(key);
  return Value{std::move(selection)};
}

std::int64_t compare(const Value& left, const Value& right) {
  return std::visit(
      [&]<class T>(const T& one) -> std::int64_t {
        if constexpr (std::same_as<T, List> || std::same_as<T, Selection>) {
          throw Error("lists and maps cannot be compared");
        } else {
          const auto& other = right.as<T>("two values of one type");
          return static_cast<int>(other < one) - static_cast<int>(one < other);
        }
      },
      left.content);
}

bool equal(const Value& left, const Value& right) {
  return left.content.index() == right.content.index() && compare(left, right) == 0;
}

bool is_in(const Value& item, const Value& holder) {
  const auto* list = std::get_if<List>(&holder.content);
  if (!list) return entry(holder, item.text()).has_value();
  return std::ranges::any_of(*list, [&](const Value& each) { return equal(item, each); });
}

Function function_named(const std::string& name, std::size_t arguments) {
  static const std::map<std::pair<std::string, std::size_t>, Function> functions{
      {{"quantity", 1}, [](const List& given) { return quantity(given[0].text()); }},
      {{"semver", 1}, [](const List& given) { return semantic_version(given[0].text()); }},
      {{"lowerAscii", 1}, [](const List& given) { return recased(given[0].text(), 'A', 'a'); }},
      {{"upperAscii", 1}, [](const List& given) { return recased(given[0].text(), 'a', 'A'); }},
      {{"compareTo", 2}, [](const List& given) { return Value{compare(given[0], given[1])}; }},
      {{"isLessThan", 2}, [](const List& given) { return Value{compare(given[0], given[1]) < 0}; }},
      {{"isGreaterThan", 2}, [](const List& given) { return Value{compare(given[0], given[1]) > 0}; }},
      {{"startsWith", 2},
       [](const List& given) { return Value{given[0].text().starts_with(given[1].text())}; }},
      {{"endsWith", 2}, [](const List& given) { return Value{given[0].text().ends_with(given[1].text())}; }},
      {{"contains", 2},
       [](const List& given) { return Value{given[0].text().find(given[1].text()) != std::string::npos}; }}};
  if (const auto* found = lookup(functions, std::pair{name, arguments})) return *found;
  throw Error(fmt::format("{}() is not supported, or not with these arguments", name));
}

}  // namespace oncue::expression
