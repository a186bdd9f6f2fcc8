#include "core/schema/fast_parser.hpp"

#include "core/schema/json_text.hpp"

namespace oncue {
namespace {

/// This thread's parser. Memory that it allocated for a large text is freed before the next small one.
template <class Parser>
Parser& parser_for(std::string_view text) {
  constexpr std::size_t usual = std::size_t{256} << 10U;
  thread_local Parser parser;
  if (parser.capacity() > usual && text.size() <= usual) parser = Parser();
  return parser;
}

/// If `text` has a value at `pointer`, calls `take` with it and with a function that returns a value's raw
/// text.
template <class Take>
void find(std::string_view text, std::string_view pointer, Take take) {
  const simdjson::padded_string copy(text);
  const auto slice_of = [&](simdjson::ondemand::value value) {
    std::string_view raw;
    if (simdjson::to_json_string(value).get(raw) != simdjson::SUCCESS) return raw;
    return text.substr(static_cast<std::size_t>(raw.data() - copy.data()), raw.size());
  };
  simdjson::ondemand::document document;
  simdjson::ondemand::value value;
  if (parser_for<simdjson::ondemand::parser>(text).iterate(copy).get(document) == simdjson::SUCCESS &&
      document.at_pointer(pointer).get(value) == simdjson::SUCCESS)
    take(value, slice_of);
}

}  // namespace

simdjson::simdjson_result<simdjson::dom::element> parse_fast(std::string_view text) {
  return parser_for<simdjson::dom::parser>(text).parse(text.data(), text.size());
}

Json as_document(simdjson::dom::element element) {
  using Type = simdjson::dom::element_type;
  switch (element.type()) {
    case Type::OBJECT: {
      Json::object_t members;
      for (const auto [name, value] : simdjson::dom::object(element))
        members.insert_or_assign(members.end(), std::string(name), as_document(value));
      return members;
    }
    case Type::ARRAY: {
      const simdjson::dom::array list = element;
      Json::array_t items;
      items.reserve(list.size());
      for (const auto item : list) items.push_back(as_document(item));
      return items;
    }
    case Type::STRING: return std::string(element.get_string().value());
    case Type::INT64:
    case Type::UINT64:
      return element.is_uint64() ? Json(element.get_uint64().value()) : Json(element.get_int64().value());
    case Type::DOUBLE: return element.get_double().value();
    case Type::BOOL: return element.get_bool().value();
    case Type::NULL_VALUE: break;
  }
  return nullptr;
}

std::string_view slice_at(std::string_view text, std::string_view pointer) {
  std::string_view slice;
  find(text, pointer, [&](auto& value, auto& slice_of) { slice = slice_of(value); });
  return slice;
}

std::string string_at(std::string_view text, std::string_view pointer) {
  std::string_view found;
  find(text, pointer, [&](auto& value, auto& /*slice_of*/) {
    if (value.get(found) != simdjson::SUCCESS) found = {};
  });
  return std::string(found);
}

std::optional<std::vector<std::string_view>> items_at(std::string_view text, std::string_view pointer) {
  std::optional<std::vector<std::string_view>> items{std::in_place};
  if (parse_fast(text).error() != simdjson::SUCCESS) return std::nullopt;
  find(text, pointer, [&](simdjson::ondemand::value& value, auto& slice_of) {
    simdjson::ondemand::array list;
    if (value.get(list) != simdjson::SUCCESS) return;
    for (auto item : list) items->push_back(slice_of(item.value()));
  });
  return items;
}

}  // namespace oncue
