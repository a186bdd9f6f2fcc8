#pragma once

#include "core/multicluster/dispatch_plan.hpp"

namespace oncue {

/// Offers a workload that has no worker yet to its nominated workers, and chooses the first that admits it.
/// `home` is the worker that another Workload of the same job has, if any.
void offer(const Original& original, const std::string& home, DispatchPlan& plan);

/// Shows in the check's message why each of these workers has not admitted the workload.
void explain_waiting(const Original& original, const std::vector<std::string>& clusters, DispatchPlan& plan);

}  // namespace oncue
