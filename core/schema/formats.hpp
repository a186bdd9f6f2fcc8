#pragma once

#include <optional>
#include <string_view>

namespace oncue {

/// The rule that `text` breaks, or nothing if it is valid. `format` is label, subdomain, qualifiedName or
/// labelValue.
std::optional<std::string_view> format_problem(std::string_view format, std::string_view text);

}  // namespace oncue
