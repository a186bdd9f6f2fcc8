#pragma once

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

using PodReleaserHandle = Handle<Changes, Written, Wake>;

/// Ties each gated Pod of a placed workload to its domain, and takes the gate off.
PodReleaserHandle start_pod_releaser(const Environment& environment, const Store<PodReleaserEdit>& store);

}  // namespace oncue
