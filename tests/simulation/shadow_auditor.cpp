#include "tests/simulation/shadow_auditor.hpp"

#include <fmt/core.h>

#include "tests/simulation/violation.hpp"

namespace oncue::test {

void ShadowAuditor::check_at_rest(Time now) {
  comparison_.compare(now);
  if (const auto open = comparison_.current(); !open.empty())
    throw Violation(
        fmt::format("shadow mode says of {}: {}", open.front().subject, describe(open.front(), now)));
}

}  // namespace oncue::test
