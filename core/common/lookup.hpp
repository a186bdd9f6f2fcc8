#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace oncue {

/// The value under `key`, or null.
template <class Map, class Key>
auto* lookup(Map& map, const Key& key) {
  const auto at = map.find(key);
  return at == map.end() ? nullptr : &at->second;
}

/// A copy of the value under `key`, or an empty one.
template <class Map, class Key>
typename Map::mapped_type value_of(const Map& map, const Key& key) {
  const auto* value = lookup(map, key);
  return value ? *value : typename Map::mapped_type{};
}

/// Removes a member of the container under `key`, and the container too if that leaves it empty.
template <class Map, class Member>
void erase_in(Map& map, const typename Map::key_type& key, const Member& member) {
  const auto at = map.find(key);
  if (at == map.end()) return;
  if (at->second.erase(member); at->second.empty()) map.erase(at);
}

/// The element whose `name` is `name`, or null.
template <class List>
auto* named(List& list, std::string_view name) {
  const auto at = std::ranges::find_if(list, [&](const auto& each) { return each.name == name; });
  return at == list.end() ? nullptr : &*at;
}

template <class List, class Value>
bool contains(const List& list, const Value& value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

template <class List>
std::string joined(const List& parts, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& part : parts) {
    text.append(before).append(part);
    before = separator;
  }
  return text;
}

/// All of `text` as a decimal integer, or nothing.
template <class Integer = std::int64_t>
std::optional<Integer> parse_integer(std::string_view text) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

/// Joins lambdas into one visitor.
template <class... Cases>
struct Visitor : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Visitor(Cases...) -> Visitor<Cases...>;

}  // namespace oncue
