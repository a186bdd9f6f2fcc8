#pragma once

#include "core/explain/explanation.hpp"
#include "core/explain/viewer.hpp"

namespace oncue {

/// The first three lines of an explanation.
struct Summary {
  std::string what;
  std::string why;
  /// When that will change.
  std::string when;
};

Summary summary_of(const Explanation& explanation, const Naming& naming, Time now);

/// Such as "uncordon Node a, and end Job team/train".
std::string describe(const Remedy& remedy, const Naming& naming);
/// Empty if it was not preempted.
std::string preemptor_of(const Eviction& eviction, const Naming& naming);
/// Why a workload that waits has no `Forecast::start`.
std::string why_no_start(const Explanation& explanation, const Naming& naming);
/// What it waits for, in the words of the scheduler and of the AdmissionChecks.
std::vector<std::string> reasons_of(const Explanation& explanation, const Naming& naming);

}  // namespace oncue
