#pragma once

#include "app/io/results.hpp"

namespace oncue {

/// One page that needs no other file. Throws BadInput.
void write_report(const std::string& file, const std::vector<Run>& runs);

}  // namespace oncue
