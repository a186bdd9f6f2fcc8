#include "core/scheduling/placement_repair.hpp"

#include <gmock/gmock.h>

#include "core/model/all_kinds.hpp"
#include "parts.hpp"
#include "tests/core/support/nodes.hpp"

namespace oncue::test {
namespace {

/// The workload "placed" fills the host "first".
class PlacementRepairTest : public SchedulerParts {
 public:
  PlacementRepair placements{configuration, forest, cache, node_cache, requeuer};

  PlacementRepairTest() {
    put(make<Topology>("racks", racks_and_hosts()));
    put(make<ResourceFlavor>("standard", placed_flavor()));
    put(node("first"));
    add_queue("main", 8);
    repair();
    submit("placed", "main", 4);
    cycle("main");
  }

  static Node node(const std::string& name) { return make<Node>(name, node_in("a", name, 4)); }

  std::vector<Decision> repair() {
    std::vector<Decision> decisions;
    placements.follow_nodes(now);
    node_cache.settle(now);
    placements.repair(decisions, now);
    return decisions;
  }
};

TEST_F(PlacementRepairTest, ALostHostIsReplaced) {
  put(node("second"));
  EXPECT_EQ(spelled(repair()), "");
  put(node("first"), true);
  EXPECT_EQ(spelled(repair()), "Place placed");
  const auto& assignment = cache.at(key("placed")).reserving()->admission.pod_set_assignments.at(0);
  EXPECT_EQ(spelled(expand(*assignment.topology_assignment)), "second:1");
}

TEST_F(PlacementRepairTest, WithoutAReplacementTheWorkloadIsEvictedOnce) {
  put(node("first"), true);
  const auto decisions = repair();
  ASSERT_EQ(spelled(decisions), "Displace placed");
  EXPECT_THAT(std::get<Displace>(decisions.front()).lost, testing::ElementsAre("first"));
  placements.recheck(key("placed"));
  EXPECT_EQ(spelled(repair()), "");
}

}  // namespace
}  // namespace oncue::test
