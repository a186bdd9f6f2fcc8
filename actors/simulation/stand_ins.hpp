#pragma once

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

using StandInsHandle = Handle<Changes, Written, Wake>;

/// Plays the cluster's Job controller, nodes and autoscaler, by the rules of core/play.
StandInsHandle start_stand_ins(const Environment& environment, const Store<StandInEdit>& store);

}  // namespace oncue
