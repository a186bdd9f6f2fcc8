#pragma once

#include "core/model/lookup.hpp"

namespace oncue {

/// Like `parse_integer`, but refuses leading zeros and "-0".
inline std::optional<std::int64_t> parse_canonical_integer(std::string_view text) {
  const auto number = parse_integer(text);
  return number && std::to_string(*number) == text ? number : std::nullopt;
}

}  // namespace oncue
