#pragma once

#include "core/scheduling/assignment/nomination.hpp"

// What promises and planned maintenance leave to a workload that would start at `cycle.now`.
namespace oncue {

/// Those of a workload's own cohort tree, in their order, and then those of other trees that keep nodes.
using Promises = boost::container::small_vector<Promise*, 4>;

/// What a workload may do besides keeping the promises of others.
struct Terms {
  bool evicts_overtakers = false;
  bool within_nominal_quota = false;
};

/// Like `nominate`, but viable only if the workload would delay no promise, and be gone before any maintenance
/// of its nodes.
Nomination nominate_in_time(const CycleState& cycle, const Promises& promises, Horizon horizon, Terms terms);

/// The first promise that carrying out the nomination would delay. Null if there is none.
const Promise* first_delayed(const CycleState& cycle, const Promises& promises, const Nomination& nomination);

/// Takes what the workload is about to get out of the spare of each promise that it would outlast. Returns
/// whether there was one.
bool deduct_from_spare(const CycleState& cycle, const Promises& promises, const Admission& admission);

/// Adds the windows of its tree's promises to the reach of the queue's workloads from `place` on.
void limit_by_promises(Reach& reach, const ClusterQueueState& queue, const Rank& place, Time now);

/// Closes the nodes whose maintenance would begin while the workload may still run.
ClosedNodes nodes_closed_to(const CycleState& cycle);

/// When the victims' Pods have gone at the latest, if they are preempted at `now`.
Time gone_by(const Victims& victims, Time now);

}  // namespace oncue
