#pragma once

#include <set>

#include "core/simulation/traces/cells.hpp"
#include "core/simulation/traces/time_cells.hpp"
#include "core/simulation/traces/trace.hpp"

// Parsers for the three trace formats. Each throws BadInput, which names the line.
namespace oncue {

/// The text starts with the header, which is on `line`.
Trace parse_csv_trace(std::string_view text, char separator, std::size_t line, const TraceOptions& options);
Trace parse_sacct_listing(std::string_view text, std::size_t line, const TraceOptions& options);
Trace parse_standard_workload(std::string_view text);

/// A header cell in lower case, without spaces, underscores, hyphens and quotes.
std::string column_name(std::string_view cell);

/// Reads cells such as "rack", "preferred:rack" or "unconstrained". Equal cells share one request.
class TopologyCells {
 public:
  /// Null for an empty cell. Throws BadInput.
  Ref<TopologyRequest> read(const std::string& cell);

 private:
  std::map<std::string, Ref<TopologyRequest>> known_;
};

}  // namespace oncue
