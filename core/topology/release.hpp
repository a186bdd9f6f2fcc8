#pragma once

#include "core/model/edit.hpp"

// Pods with a topology placement are created with a scheduling gate. To release a Pod is to give it the node
// selector of its domain and remove that gate.
namespace oncue {

/// The Workload whose placement a Pod follows, if any.
std::optional<Key> placing_workload(const Pod& pod);

/// By a Pod's UID: the node selector of the domain that it is to get. An empty selector marks a released Pod
/// whose domain has left the placement, or that is not yet bound and for which its domain no longer has room.
using Destinations = std::map<std::string, Labels>;

/// A destination for each gated pod that the placement has room for: by pod index if all have one, and else in
/// the first domain with room. A destination in `promised` is kept, because its write may be under way.
/// `newcomers` are Pods that may be newer than this copy of the Workload. They get no destination yet, but
/// those that are already released take up room.
Destinations plan_release(const Workload& workload, const Objects<Pod>& pods, const Destinations& promised,
                          const std::vector<Ref<Pod>>& newcomers = {});

/// Releases a gated pod to its destination. Deletes a released one for which the placement no longer has room,
/// so that its owner makes another. Such a pod may even be running, if its lost node has come back.
std::optional<PodReleaserEdit> release_step(const Workload& workload, const Pod& pod,
                                            const Destinations& destinations);

}  // namespace oncue
