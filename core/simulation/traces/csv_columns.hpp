#pragma once

#include "core/simulation/traces/cells.hpp"
#include "core/simulation/traces/trace.hpp"

namespace oncue {

/// What the columns of a CSV trace are for.
struct CsvColumns {
  /// Throws BadInput.
  static CsvColumns of(const Row& header, const TraceOptions& options);

  /// By oncue's name for the column, or that of its resource.
  std::map<std::string, std::size_t> positions;
  std::vector<std::string> resources;
  /// As the header has them.
  std::vector<std::string> unused;
};

}  // namespace oncue
