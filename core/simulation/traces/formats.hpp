#pragma once

#include <set>

#include "core/simulation/traces/cells.hpp"
#include "core/simulation/traces/time_cells.hpp"
#include "core/simulation/traces/trace.hpp"

// The three formats. Each throws BadInput, which names the line.
namespace oncue {

/// The text starts with the header, which is on `line`.
Trace parse_csv_trace(std::string_view text, char separator, std::size_t line);
Trace parse_sacct_listing(std::string_view text, std::size_t line);
Trace parse_standard_workload(std::string_view text);

/// A header's cell, without its case, spaces and underscores.
std::string column_name(std::string_view cell);

}  // namespace oncue
