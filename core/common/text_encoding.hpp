#pragma once

#include <string>

namespace oncue {

/// Converts from UTF-8 or UTF-16, with or without a byte order mark, or else from Windows-1252. Lines end in
/// "\n". Throws BadInput if the bytes are not text.
std::string as_utf8(const std::string& bytes);

}  // namespace oncue
