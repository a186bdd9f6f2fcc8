#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace oncue {

/// The name of which `written` is most likely a misspelling. Empty if none is close.
std::string_view likely_meant(std::string_view written, const std::vector<std::string_view>& names);

}  // namespace oncue
