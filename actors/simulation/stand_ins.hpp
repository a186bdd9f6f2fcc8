#pragma once

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

using StandInsHandle = Handle<Changes, Written, Wake>;

/// Starts the actor behind `oncue serve --play`. It simulates the cluster's job controllers, Nodes and
/// autoscaler, by the rules in core/simulation/. Its class keeps the name `StandIns`, because an actor's class
/// name is a label of its metrics.
StandInsHandle start_stand_ins(const Environment& environment, const Store<StandInEdit>& store);

}  // namespace oncue
