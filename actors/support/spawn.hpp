#pragma once

#include <caf/actor_system.hpp>
#include <caf/typed_event_based_actor.hpp>

#include "actors/support/environment.hpp"
#include "actors/support/meter.hpp"
#include "actors/support/watchdog.hpp"
#include "messages/handle.hpp"

namespace oncue {
namespace detail {

template <class Self, class Work>
void guarded(Self* self, const Environment& environment, Watchdog::Activity* activity, Work work) {
  if (activity) activity->begin();
  try {
    work();
  } catch (const std::exception& error) {
    environment.log->error("an actor failed: {}", error.what());
    if (environment.on_failure) environment.on_failure(error);
    self->quit(caf::sec::runtime_error);
  }
  if (activity) activity->end();
}

template <class Actor, class... Messages, class... Arguments>
Handle<Messages...> spawn_as(const caf::typed_actor<caf::typed_mpi<caf::detail::type_list<Messages>,
                                                                   caf::output_tuple<void>>...>* /*interface*/,
                             const Environment& environment, const Arguments&... arguments) {
  using Interface = Handle<Messages...>;
  const auto start = [arguments...](typename Interface::pointer self,
                                    const std::shared_ptr<const Environment>& around) ->
      typename Interface::behavior_type {
        std::shared_ptr<Actor> actor;
        // CAF marks a mailbox as blocked, atomically, while its actor has nothing to do.
        const auto is_busy = [self, address = self->address()] {
          const auto alive = caf::actor_cast<caf::strong_actor_ptr>(address);
          return alive && !self->mailbox().closed() && !self->mailbox().blocked();
        };
        const auto activity =
            around->watchdog ? around->watchdog->watch(name_of_actor(typeid(Actor)), is_busy) : nullptr;
        guarded(self, *around, activity.get(),
                [&] { actor = std::make_shared<Actor>(Interface(self), *around, arguments...); });
        const auto meter = std::make_shared<Meter>(around->meters, typeid(Actor));
        return {[actor, self, around, meter, activity](Messages& message) {
          const auto began = meter->start();
          guarded(self, *around, activity.get(), [&] { actor->on(std::move(message)); });
          if (meter->is_on()) meter->handled(began, self->mailbox().size());
        }...};
      };
  // CAF dereferences a null pointer when it starts a function that is given no argument.
  return environment.system->spawn(start, std::make_shared<const Environment>(environment));
}

}  // namespace detail

/// Runs a plain class as an actor. `Actor` is constructed from its own handle, the environment and `arguments`,
/// and has an `on` for each message of `Interface`. An exception ends the actor; any recovery is up to
/// `Environment::on_failure`.
template <class Actor, class Interface, class... Arguments>
Interface spawn(const Environment& environment, const Arguments&... arguments) {
  return detail::spawn_as<Actor>(static_cast<const Interface*>(nullptr), environment, arguments...);
}

}  // namespace oncue
