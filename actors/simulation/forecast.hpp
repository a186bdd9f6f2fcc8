#pragma once

#include "core/explain/explanation.hpp"

namespace oncue {

/// The explanation of a workload in the view and, if it has yet to start, when it will.
Explanation explain_and_forecast(const ClusterView& view, const Key& workload, Time now,
                                 Sight sight = Sight::Whole);

}  // namespace oncue
