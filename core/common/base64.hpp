#pragma once

#include <optional>
#include <string>

namespace oncue {

std::string to_base64(const std::string& bytes);
/// Skips white space. Empty if the text is not base64.
std::optional<std::string> from_base64(std::string text);

}  // namespace oncue
