#pragma once

#include "actors/support/environment.hpp"
#include "messages/hub.hpp"
#include "messages/shard_assignments.hpp"

namespace oncue {

/// From the store, by way of the hub's own handles: news for a tenure or, with no epoch, for the hub.
struct FromStore {
  Envelope envelope;
};

}  // namespace oncue

ONCUE_MESSAGE(FromStore)

namespace oncue {

using HubHandle = HubInbox::extend_with<Handle<Recorded, FromStore, Wake>>;

/// The node that is the hub's own process. Its link must be the first.
inline constexpr LinkNumber hub_process = 0;

/// Gives each role to a node, and carries the controllers' messages to each other and to the store. A tenure
/// begins only once the keeper has stored its epoch. `on_vacancies` may be empty.
HubHandle start_hub(const Environment& environment, const StoreHandle& store, const KeeperInbox& keeper,
                    const Split& split, const std::function<void(const std::string&)>& on_vacancies);

}  // namespace oncue
