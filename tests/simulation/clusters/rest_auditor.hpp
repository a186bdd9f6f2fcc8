#pragma once

#include "tests/simulation/clusters/submissions.hpp"

namespace oncue::test {

/// Checks the clusters once faults and input have stopped, and nothing is written any more. A worker may still
/// be lost. Throws Violation.
void check_at_rest(Fleet& fleet, const Submissions& submissions);

}  // namespace oncue::test
