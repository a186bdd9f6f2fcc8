#pragma once

#include "actors/support/environment.hpp"
#include "messages/hub.hpp"
#include "messages/shard_assignments.hpp"

namespace oncue {

/// A `Changes`, `Written` or `Kubeconfig` from the store, for the controller with the envelope's epoch. Epoch 0
/// is the hub itself.
struct FromStore {
  Envelope envelope;
};

}  // namespace oncue

ONCUE_MESSAGE(FromStore)

namespace oncue {

using HubHandle = HubInbox::extend_with<Handle<Recorded, FromStore, Wake>>;

/// The link number of the hub's own process, which must be the first to connect.
inline constexpr LinkNumber hub_process = 0;

/// What the hub needs of its process.
struct HubHooks {
  /// Takes the shards that no controller runs. It may be empty.
  std::function<void(const std::string&)> on_vacancies;
  /// Empty if there is no election.
  std::function<bool()> still_leading;
  /// It may call back on any thread.
  std::function<void(const KubeconfigSource&, std::function<void(Kubeconfig)>)> read_kubeconfig;
};

/// Starts the hub, which assigns each shard (a controller's role, or a part of one) to a process, and relays
/// the controllers' messages to each other and to the store. A controller starts only once `keeper` has stored
/// its epoch, so a restarted hub never reuses one.
HubHandle start_hub(const Environment& environment, const StoreHandle& store, const KeeperInbox& keeper,
                    const Split& split, const HubHooks& hooks);

}  // namespace oncue
