#pragma once

#include "actors/support/environment.hpp"
#include "messages/calls.hpp"
#include "messages/store.hpp"

namespace oncue {

using WebhooksHandle = Handle<Call, Changes, Written>;

/// Starts the actor that serves the admission and conversion webhooks, at /mutate, /validate and /convert. It
/// never writes to the store.
WebhooksHandle start_webhooks(const Environment& environment, const Handle<Subscribe>& store);

}  // namespace oncue
