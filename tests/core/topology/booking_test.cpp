#include "core/topology/booking.hpp"

#include <gtest/gtest.h>

#include "tests/core/support/nodes.hpp"

namespace oncue::test {
namespace {

TEST(Bookings, AVictimStaysOnTheNodesThatAreHeldForItsPreemptor) {
  NodeCache node_cache;
  node_cache.observe({share(Topology{{.name = "racks"}, {{{"rack"}}}})});
  node_cache.observe({share(make<ResourceFlavor>("standard", placed_flavor()))});
  for (const auto* name : {"a1", "a2"}) node_cache.observe({share(make<Node>(name, node_in("a", name, 4)))});
  const NodeNeeds needs{.requests = {{"cpu", Quantity::of(4)}}, .ports = {{2222, "TCP"}}};
  Booking held(node_cache, {.planned = true});
  held.add("standard", needs, {{"rack"}, {{DomainPath{"a"}, 1}}}, View::Planned);
  Booking victim(node_cache, {.actual = true}, {"default", "victim"});
  victim.add("standard", needs, {{"rack"}, {{DomainPath{"a"}, 2}}}, View::Now);
  EXPECT_EQ(victim.loads(), (Loads{{"a1", Load::of(needs)}, {"a2", Load::of(needs)}}));
}

}  // namespace
}  // namespace oncue::test
