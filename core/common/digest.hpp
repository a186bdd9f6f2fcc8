#pragma once

#include <string>

namespace oncue {

/// The first five hexadecimal digits of the SHA-1 of `text`, which is how Kueue makes names unique.
std::string short_digest(const std::string& text);

/// The first eight hexadecimal digits of the SHA-256 of `text`.
std::string shape_digest(const std::string& text);

}  // namespace oncue
