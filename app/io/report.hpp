#pragma once

#include "app/io/results.hpp"

namespace oncue {

/// Writes a simulation's results as one self-contained HTML page. Throws BadInput.
void write_report(const std::string& file, const std::vector<Run>& runs);

}  // namespace oncue
