#pragma once

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

/// `Changes` sent to the store are edits by the simulation, which never conflict.
using FakeStoreHandle = StoreHandle::extend_with<Handle<Changes, Wake>>;

/// Starts an in-memory store of typed objects, for simulations and forecasts. It follows messages/store.hpp,
/// but skips JSON and validation, which take most of the API server's time. `on_change` is called at once for
/// each write.
FakeStoreHandle start_fake_store(const Environment& environment,
                                 const std::function<void(const Change&)>& on_change);

}  // namespace oncue
