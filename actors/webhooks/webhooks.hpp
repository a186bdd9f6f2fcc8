#pragma once

#include "actors/support/environment.hpp"
#include "messages/calls.hpp"
#include "messages/store.hpp"

namespace oncue {

/// From the webhooks actor to itself: the API server's answer about the owner of the object under review.
struct OwnerRead {
  Call review;
  HttpResponse owner;
};

using WebhooksHandle = Handle<Call, OwnerRead, Changes, Written>;

/// Starts the actor that serves the admission and conversion webhooks, at /mutate, /validate and /convert. It
/// never writes to the store. It reads owners through `cluster`, because a cache may not have them yet.
WebhooksHandle start_webhooks(const Environment& environment, const Handle<Subscribe>& store,
                              const Caller& cluster);

}  // namespace oncue

ONCUE_MESSAGE(OwnerRead)
