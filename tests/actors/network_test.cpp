#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>
#include <gtest/gtest.h>

#include "actors/runtime/systems.hpp"

namespace oncue::test {
namespace {

TEST(Network, FreesABrokerWhoseTimerFallsDueAfterItHasEnded) {
  caf::weak_actor_ptr remains;
  {
    ThreadedSystem threads(true);
    auto& system = *threads.environment({}, nullptr).system;
    const auto broker = system.middleman().named_broker<caf::io::basp_broker>(caf::atom("BASP"));
    remains = caf::actor_cast<caf::weak_actor_ptr>(broker);
    const caf::scoped_actor self(system);
    self->send_exit(broker, caf::exit_reason::kill);
    self->wait_for(broker);
    caf::send_as(broker, broker, caf::tick_atom::value);
  }
  EXPECT_FALSE(remains.lock());
}

}  // namespace
}  // namespace oncue::test
