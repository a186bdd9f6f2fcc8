#pragma once

#include <concepts>

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/send.hpp>
#include <caf/typed_actor.hpp>

#include "core/common/time.hpp"

// Code that depends on CAF's version belongs here, or in messages/wire.cpp, actors/support/ or actors/runtime/.
namespace oncue {

/// An actor's address, which accepts exactly these message types. It converts to a handle for fewer types,
/// never for more. Messages go one way: a reply is a new message, sent to a handle that the request carried.
template <class... Messages>
using Handle = caf::typed_actor<caf::reacts_to<Messages>...>;

template <class Message, class... Messages>
concept OneOf = (std::same_as<Message, Messages> || ...);

/// Messages from one actor to another arrive in the order in which they were sent.
template <class... Accepted, class Message>
requires OneOf<caf::reacts_to<Message>, Accepted...>
void post(const caf::typed_actor<Accepted...>& receiver, Message message) {
  caf::anon_send(receiver, std::move(message));
}

template <class... Accepted, class Message>
requires OneOf<caf::reacts_to<Message>, Accepted...>
void post_after(Duration delay, const caf::typed_actor<Accepted...>& receiver, Message message) {
  caf::delayed_anon_send(receiver, delay, std::move(message));
}

}  // namespace oncue

/// Lets a type travel between the actors of one process.
#define ONCUE_MESSAGE(Type) CAF_ALLOW_UNSAFE_MESSAGE_TYPE(oncue::Type)
