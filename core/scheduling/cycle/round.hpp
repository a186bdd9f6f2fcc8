#pragma once

#include "core/scheduling/cycle/cycle_context.hpp"
#include "core/scheduling/cycle/head_order.hpp"

namespace oncue {

/// What a cycle knows about the rounds to come.
struct RoundOutlook {
  /// A round that admits and evicts nothing would be followed by one on the same state.
  bool is_steady = false;
  /// The queues whose viable heads were turned down in the last round, if that round was on this same state and
  /// none of the heads that it passed over kept any room.
  std::vector<const ClusterQueueState*> turned_down;
};

/// The heads of a tree's next round, each nominated on the same state. A queue whose preemptor waits offers
/// none.
using RoundSource = std::function<std::vector<HeadEntry>(CohortTree& tree, const CycleContext& context,
                                                         const RoundOutlook& outlook)>;

/// A `RoundSource` that goes straight to the first round in which a head is viable.
///
/// In each round before that one, every BestEffortFIFO queue would only mark one class inadmissible. So the
/// number of that round is the least number of classes ahead of a viable one in any queue, and every queue
/// skips that many turns at once. A class that asks for more than its `Headroom` is not even nominated.
std::vector<HeadEntry> next_round(CohortTree& tree, const CycleContext& context, const RoundOutlook& outlook);

}  // namespace oncue
