#pragma once

#include "app/io/results.hpp"

namespace oncue {

/// The steps of each plot of use. They keep the page's size the same for a trace of any length.
inline constexpr std::size_t report_periods = 400;

/// Writes one page that needs no other file. Throws BadInput.
void write_report(const std::string& file, const PolicyComparison& comparison);

}  // namespace oncue
