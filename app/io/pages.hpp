#pragma once

#include <string_view>
#include <vector>

namespace oncue {

/// The files of app/io/pages/, and Chart.js, in the order in which app/CMakeLists.txt lists them.
enum class Page {
  Dashboard,
  DashboardScript,
  Usage,
  UsageScript,
  LiveScript,
  Report,
  ReportScript,
  CommonScript,
  Style,
  Charts
};

/// The build generates this function.
std::vector<std::string_view> page_files();

inline std::string_view text_of(Page page) { return page_files().at(static_cast<std::size_t>(page)); }

}  // namespace oncue
