#pragma once

#include "core/model/edit.hpp"
#include "core/simulation/binder.hpp"

// What a cluster's Job controller, scheduler and kubelets would do with a Job's Pods.
namespace oncue {

/// For one job.
inline constexpr std::int32_t most_played_pods = 4096;

/// The Pods that a Job should have now. A Job that is resumed again gets others.
std::vector<Key> pods_wanted(const Job& job);

/// The next write for one Pod of a Job. `pod` is null if it does not exist. Only a Pod that oncue has placed is
/// bound to a node, so that the others use no room there.
std::optional<StandInEdit> play_pod(const Job& job, const Key& key, const Pod* pod, const Objects<Node>& nodes,
                                    Binder& binder);

}  // namespace oncue
