#include "tests/simulation/shadow_auditor.hpp"

#include <fmt/core.h>

namespace oncue::test {

void ShadowAuditor::relist(const Objects<Workload>& workloads, Time now) {
  for (const auto& [key, workload] : workloads) {
    if (!workload->status.reserved()) comparison_.observe({{workload, true}, {workload}}, now);
  }
}

std::optional<std::string> ShadowAuditor::finding(Time now) {
  comparison_.compare(now);
  const auto open = comparison_.current();
  if (open.empty()) return std::nullopt;
  return fmt::format("shadow mode says of {}: {}", open.front().subject, describe(open.front(), now));
}

}  // namespace oncue::test
