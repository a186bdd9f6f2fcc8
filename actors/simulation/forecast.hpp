#pragma once

#include "core/explain/explanation.hpp"
#include "core/explain/job_list.hpp"

namespace oncue {

/// A forecast that has taken this long is given up, so that the rest of the answer still arrives.
inline constexpr Seconds forecast_limit{20};

/// Explains a workload of `view` and, if it may start by itself, simulates when.
Explanation explain_and_forecast(const ClusterView& view, const Key& workload, Time now,
                                 Visibility visibility = Visibility::Whole);

/// Gives the rows that wait their `expected_start`, all from one simulation. Returns false if that was given
/// up, so that only the earlier starts are known.
bool forecast_starts(const ClusterView& view, std::vector<JobRow>& rows, Time now);

}  // namespace oncue
