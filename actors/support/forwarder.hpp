#pragma once

#include <caf/actor_system.hpp>
#include <caf/make_actor.hpp>
#include <caf/monitorable_actor.hpp>

#include "messages/hub.hpp"

namespace oncue {

template <class Interface>
class Forwarder;

/// A handle with no actor behind it. A message posted to it is put in an `Envelope` with `epoch` and passed to
/// `outlet` at once, on the sender's thread. So forwarding needs no actor to be scheduled, and keeps the
/// sender's messages in order.
template <class... Messages>
class Forwarder<caf::typed_actor<caf::typed_mpi<caf::detail::type_list<Messages>, caf::output_tuple<void>>...>>
    : public caf::monitorable_actor {
 public:
  static Handle<Messages...> make(caf::actor_system& system, Epoch epoch, Outlet outlet) {
    caf::actor_config settings;
    return caf::make_actor<Forwarder, Handle<Messages...>>(system.next_actor_id(), system.node(), &system,
                                                           settings, epoch, std::move(outlet));
  }

  Forwarder(caf::actor_config& settings, Epoch epoch, Outlet outlet)
      : monitorable_actor(settings), epoch_(epoch), outlet_(std::move(outlet)) {}

  using monitorable_actor::enqueue;
  void enqueue(caf::mailbox_element_ptr element, caf::execution_unit* /*host*/) override {
    (forward<Messages>(element->content()) || ...);
  }

 private:
  template <class Message>
  bool forward(caf::type_erased_tuple& content) const {
    if (!content.match_elements<Message>()) return false;
    outlet_({epoch_, std::move(content.get_mutable_as<Message>(0))});
    return true;
  }

  Epoch epoch_;
  Outlet outlet_;
};

/// Posts the message that the variant holds, or drops it if the receiver does not accept that type.
template <class Interface>
void post_any(const Interface& receiver, AnyMessage any_message) {
  std::visit(
      [&](auto& message) {
        if constexpr (requires { post(receiver, message); }) post(receiver, std::move(message));
      },
      any_message);
}

}  // namespace oncue
