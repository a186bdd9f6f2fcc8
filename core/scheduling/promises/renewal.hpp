#pragma once

#include "core/scheduling/cycle/cycle_context.hpp"

namespace oncue {

struct Renewal {
  /// The workloads that the old promises held back have been requeued.
  bool changed = false;
  /// Workloads of other trees may have been held back too.
  bool moved_nodes = false;
};

/// Makes a tree's promises anew, from the time limits of what runs.
Renewal renew_promises(CohortTree& tree, const CycleContext& context);

}  // namespace oncue
