#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Parts of a JSON text, found without building a document. A pointer is such as "/metadata/name".
namespace oncue {

/// The text of a value, within `text`. Empty if there is none.
std::string_view slice_at(std::string_view text, std::string_view pointer);
/// Empty unless it is a string.
std::string string_at(std::string_view text, std::string_view pointer);
/// The raw text of each item of the list at `pointer`. No items if there is no such list, and nullopt if `text`
/// is not JSON.
std::optional<std::vector<std::string_view>> items_at(std::string_view text, std::string_view pointer);

}  // namespace oncue
