#pragma once

#include "actors/support/environment.hpp"
#include "messages/calls.hpp"
#include "messages/store.hpp"

namespace oncue {

using WebhooksHandle = Handle<Call, Changes, Written>;

/// Answers a cluster's admission and conversion reviews, at /mutate, /validate and /convert. It only reads.
WebhooksHandle start_webhooks(const Environment& environment, const Handle<Subscribe>& store);

}  // namespace oncue
