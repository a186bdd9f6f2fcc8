#include "core/lifecycle/preempted_condition.hpp"

#include <array>

#include <fmt/core.h>

namespace oncue {
namespace {

/// What lies between `mark` and the next of `ends`. Empty if there is no such mark.
std::string text_after(const std::string& message, std::string_view mark, const char* ends) {
  const auto found = message.find(mark);
  if (found == std::string::npos) return {};
  const auto start = found + mark.size();
  return message.substr(start, message.find_first_of(ends, start) - start);
}

}  // namespace

ConditionState preempted_condition(const Preempt& preempt) {
  static constexpr std::array<std::pair<const char*, const char*>, 4> wording{{
      {"InClusterQueue", "prioritization in the ClusterQueue"},
      {"InCohortReclamation", "reclamation within the cohort"},
      {"InCohortFairSharing", "Fair Sharing within the cohort"},
      {"InCohortReclaimWhileBorrowing", "reclamation within the cohort while borrowing"},
  }};
  const auto& [code, words] = wording.at(static_cast<std::size_t>(preempt.reason));
  const auto& [key, uid, job_uid, queue_path] = preempt.preemptor;
  return {true, code,
          fmt::format("Preempted to accommodate workload {} (UID: {}, JobUID: {}) due to {}; preemptor path: "
                      "{}; preemptee path: {}",
                      key.text(), uid, job_uid.empty() ? "UNKNOWN" : job_uid, words, queue_path,
                      preempt.queue_path)};
}

StoredPreemptor preemptor_in(const Condition& condition) {
  const auto path = text_after(condition.message, "preemptor path: ", ";");
  return {text_after(condition.message, "(UID: ", ",)"), path.substr(path.rfind('/') + 1)};
}

}  // namespace oncue
