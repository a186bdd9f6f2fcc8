#pragma once

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

using PodReleaserHandle = Handle<Changes, Written, Wake>;

/// Starts the counterpart of Kueue's topology ungater. It gives each gated Pod of a workload with a
/// `topologyAssignment` the node selector of its domain, and removes the scheduling gate.
PodReleaserHandle start_pod_releaser(const Environment& environment, const Store<PodReleaserEdit>& store);

}  // namespace oncue
