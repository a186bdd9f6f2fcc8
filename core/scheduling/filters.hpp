#pragma once

#include <functional>

#include "core/scheduling/cycle/cycle_state.hpp"

namespace oncue {

// The two places where a policy plugs in. To add one, write a function in filters.cpp and list it in
// `default_filters`.
//
// A filter may run many times for one decision, so it must be quick and change nothing. Its answer for a
// pending workload is also taken for the others in its `EquivalenceClass`. If it reads more of `cycle.pending`
// than priority, LocalQueue and footprint, add that to `PendingQueue::ClassKey`. If its answer can change for
// another reason than time, give the `Requeuer` an event for that, or the workload stays pending.
// docs/architecture.md has the steps for a filter that reads an annotation.

struct Rejection {
  PendingReason reason;
  /// When the answer may change by itself. It must lie after `cycle.now`.
  std::optional<Time> retry_at;
  /// If true, the workload stays the head of its ClusterQueue, and keeps any quota that is held for it. If
  /// false, it becomes inadmissible, and under BestEffortFIFO the next workload is tried.
  bool blocks_queue = false;
};

/// Runs once flavors and victims are chosen, before quota is reserved or anything is evicted. If `preempts` is
/// true, it is called again with false once the victims have gone.
using AdmissionFilter =
    std::function<std::optional<Rejection>(const CycleState& cycle, const Admission& admission, bool preempts)>;

struct Protection {
  /// When it ends by itself. The preemptor is retried then. It must lie after `cycle.now`.
  std::optional<Time> until;
};

/// Runs for each workload that the ClusterQueue's `preemption` policy lets `cycle.pending` evict. A protected
/// one is not a candidate, with or without fair sharing. `oncue explain` gives its own account of why a
/// workload cannot be preempted, so add the rule to core/explain/shortfalls.cpp too.
using VictimFilter =
    std::function<std::optional<Protection>(const CycleState& cycle, const Reservation& candidate)>;

struct Filters {
  std::vector<AdmissionFilter> admission;
  std::vector<VictimFilter> victims;
};

Filters default_filters();

}  // namespace oncue
