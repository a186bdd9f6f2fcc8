#pragma once

#include <optional>
#include <string_view>

namespace oncue {

/// What `text` must be like, if it is not of the format: label, subdomain, qualifiedName or labelValue.
std::optional<std::string_view> format_problem(std::string_view format, std::string_view text);

}  // namespace oncue
