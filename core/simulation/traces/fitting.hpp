#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/simulation/traces/trace.hpp"

namespace oncue {

/// Maps a trace's names of queues, resources, priority classes and topology levels to those in `view`, and
/// records its guesses in `Trace::notes`. With `only_queue`, which is NAME or NAMESPACE/NAME, every job goes to
/// that LocalQueue. Throws BadInput, which names the line.
Trace fitted(Trace trace, const ClusterView& view, const std::string& only_queue);

}  // namespace oncue
