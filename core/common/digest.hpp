#pragma once

#include <cstdint>
#include <string>

namespace oncue {

/// The first five hexadecimal digits of the SHA-1 of `text`, which is how Kueue makes names unique.
std::string short_digest(const std::string& text);

/// The first eight hexadecimal digits of the SHA-256 of `text`.
std::string shape_digest(const std::string& text);

/// A number below `parts`. It spreads names evenly, and is the same on every machine and in every release.
std::uint32_t spread(std::string_view name, std::uint32_t parts);

}  // namespace oncue
