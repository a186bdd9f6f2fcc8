#pragma once

#include "core/multicluster/dispatch_plan.hpp"

namespace oncue {

/// The workers that a workload is to be offered to now, by the Configuration's `dispatcherName`. `clusters` are
/// its check's, in order of preference. Empty if an outside controller nominates.
std::optional<std::vector<std::string>> nominees_of(const Original& original,
                                                    const std::vector<std::string>& clusters,
                                                    DispatchPlan& plan);

/// Takes a worker's answer to one of `DispatchSteps::questions`.
void take_estimate(Survey& survey, const std::string& cluster, StartEstimate estimate, Time now);

}  // namespace oncue
