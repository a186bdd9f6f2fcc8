#include "core/explain/phase.hpp"

#include <array>

#include "core/lifecycle/transition.hpp"

namespace oncue {

Phase phase_of(const Workload& workload) {
  const auto& status = workload.status;
  if (status.finished()) return Phase::Finished;
  if (!status.reserved()) return workload.spec.active ? Phase::Waiting : Phase::Inactive;
  if (stopping_since(workload)) return Phase::Stopping;
  return status.admitted() ? Phase::Running : Phase::Reserved;
}

std::string_view name_of(Phase phase) {
  static constexpr std::array<std::string_view, 6> words{"waiting",  "reserved", "running",
                                                         "stopping", "inactive", "finished"};
  return words.at(static_cast<std::size_t>(phase));
}

}  // namespace oncue
