#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "core/common/bad_input.hpp"

namespace oncue {

using Json = nlohmann::json;

/// Deeper documents are refused when read, so code that walks one may recurse.
inline constexpr int deepest_nesting = 100;

/// Throws BadInput.
Json parse_json(std::string_view text);
/// For JSON that oncue itself has written. `deepest_nesting` is not enforced.
Json parse_stored(std::string_view text);
/// Bytes that are not UTF-8 are replaced.
std::string to_text(const Json& value);

/// The member of that name, or null if `value` has none or is no object.
const Json& member(const Json& value, const std::string& name);
/// Follows a dotted path, in which `list[X]` is the item whose `type` is X. Null if it leads nowhere.
const Json& at_path(const Json& value, std::string_view path);
/// Empty unless it is a string.
const std::string& text_of(const Json& value);
std::vector<std::string> texts_of(const Json& list);

/// The JSON merge patch that turns `before` into `after`.
Json merge_difference(const Json& before, const Json& after);

}  // namespace oncue
