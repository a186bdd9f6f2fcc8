#pragma once

#include "actors/support/environment.hpp"
#include "messages/store.hpp"

namespace oncue {

/// `Changes` are edits from outside, which always take effect.
using FakeStoreHandle = StoreHandle::extend_with<Handle<Changes, Wake>>;

/// A store of typed objects, for rehearsals. It keeps the store's protocol, but prints and checks nothing,
/// which is where the API server's time goes. `on_change` hears of each write at once.
FakeStoreHandle start_fake_store(const Environment& environment,
                                 const std::function<void(const Change&)>& on_change);

}  // namespace oncue
