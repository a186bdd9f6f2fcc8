#pragma once

#include "core/model/edit.hpp"

// Placed pods are made with a scheduling gate, and lose it as each is tied to its domain.
namespace oncue {

/// The Workload whose placement a Pod follows, if any.
std::optional<Key> placing_workload(const Pod& pod);

/// By a Pod's UID: the node labels of the domain that it is to get. They are empty for a released Pod that is
/// not yet bound, and for which its domain no longer has room.
using Destinations = std::map<std::string, Labels>;

/// A destination for each gated pod that the placement has room for: by rank if all have one, and else in the
/// first domain with room. What was `promised` stands, because its write may be under way.
/// `newcomers` get no destination yet, but those of them that are already released take up their room.
Destinations plan_release(const Workload& workload, const Objects<Pod>& pods, const Destinations& promised,
                          const std::vector<Ref<Pod>>& newcomers = {});

/// Releases a gated pod to its destination. Deletes a released one for which the placement no longer has
/// room, so that its owner makes another. It may have started there, if a lost node has come back.
std::optional<PodReleaserEdit> release_step(const Workload& workload, const Pod& pod,
                                            const Destinations& destinations);

}  // namespace oncue
