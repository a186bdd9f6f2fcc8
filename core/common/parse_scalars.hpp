#pragma once

#include <array>

#include "core/common/lookup.hpp"

namespace oncue {

/// Like `parse_integer`, but refuses leading zeros and "-0".
inline std::optional<std::int64_t> parse_canonical_integer(std::string_view text) {
  const auto number = parse_integer(text);
  return number && std::to_string(*number) == text ? number : std::nullopt;
}

/// The spellings of a boolean that Kueue accepts.
inline std::optional<bool> parse_flag(std::string_view text) {
  if (contains(std::array{"true", "True", "TRUE", "t", "T", "1"}, text)) return true;
  if (contains(std::array{"false", "False", "FALSE", "f", "F", "0"}, text)) return false;
  return std::nullopt;
}

}  // namespace oncue
