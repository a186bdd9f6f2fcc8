#pragma once

#include "core/explain/explanation.hpp"

namespace oncue {

/// Explains a workload of `view` and, if it is waiting, simulates when it will start.
Explanation explain_and_forecast(const ClusterView& view, const Key& workload, Time now,
                                 Visibility visibility = Visibility::Whole);

}  // namespace oncue
