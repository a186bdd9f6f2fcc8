#include "core/schema/json.hpp"

#include <algorithm>

#include "core/schema/fast_parser.hpp"

namespace oncue {
namespace {

const Json& null_value() {
  static const Json value;
  return value;
}

bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size() && depth <= deepest_nesting; ++at) {
    const char symbol = text[at];
    if (symbol == '"') quoted = !quoted;
    if (quoted && symbol == '\\') ++at;
    if (!quoted && (symbol == '{' || symbol == '[')) ++depth;
    if (!quoted && (symbol == '}' || symbol == ']')) --depth;
  }
  return depth > deepest_nesting;
}

}  // namespace

/// Falls back on the slower parser, which reports where an error is, and accepts a byte order mark and integers
/// of any size.
Json parse_stored(std::string_view text) {
  simdjson::dom::element root;
  return parse_fast(text).get(root) == simdjson::SUCCESS ? as_document(root) : Json::parse(text);
}

Json parse_json(std::string_view text) {
  if (nests_too_deeply(text))
    throw BadInput("the JSON nests more than " + std::to_string(deepest_nesting) + " levels deep");
  try {
    return parse_stored(text);
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    throw BadInput("invalid JSON: " + message.substr(message.find("] ") + 2));
  }
}

std::string to_text(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

const Json& member(const Json& value, const std::string& name) {
  const auto at = value.find(name);
  return at == value.end() ? null_value() : *at;
}

const Json& at_path(const Json& value, std::string_view path) {
  const auto step = path.substr(0, path.find('.'));
  const auto bracket = step.find('[');
  const auto* next = &member(value, std::string(step.substr(0, bracket)));
  if (bracket != std::string_view::npos) {
    const auto type = step.substr(bracket + 1, step.size() - bracket - 2);
    const auto item = std::find_if(next->begin(), next->end(),
                                   [&](const Json& each) { return text_of(member(each, "type")) == type; });
    next = item == next->end() ? &null_value() : &*item;
  }
  return step.size() == path.size() ? *next : at_path(*next, path.substr(step.size() + 1));
}

const std::string& text_of(const Json& value) {
  static const std::string empty;
  return value.is_string() ? value.get_ref<const std::string&>() : empty;
}

std::vector<std::string> texts_of(const Json& list) {
  std::vector<std::string> items;
  for (const auto& item : list) items.push_back(text_of(item));
  return items;
}

Json merge_difference(const Json& before, const Json& after) {
  if (!before.is_object() || !after.is_object()) return after;
  auto patch = Json::object();
  for (const auto& [name, value] : before.items()) {
    if (!after.contains(name)) patch[name] = nullptr;
  }
  for (const auto& [name, value] : after.items()) {
    if (const auto& old = member(before, name); old != value) patch[name] = merge_difference(old, value);
  }
  return patch;
}

}  // namespace oncue
