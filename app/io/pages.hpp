#pragma once

#include <string_view>
#include <vector>

namespace oncue {

/// The files that app/CMakeLists.txt embeds, in its order.
enum class Page { Dashboard, Report, Style, DashboardScript, ReportScript, Charts };

/// The build generates this function.
std::vector<std::string_view> page_files();

inline std::string_view text_of(Page page) { return page_files().at(static_cast<std::size_t>(page)); }

}  // namespace oncue
