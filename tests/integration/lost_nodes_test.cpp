// What becomes of a placement whose nodes fail or go.
#include "tests/support/topologies_test.hpp"

namespace oncue::test {
namespace {

TEST_F(Topologies, AWorkloadWhoseRackHasLostItsNodesIsMovedOrEvicted) {
  add_rack_flavor();
  create("Job", "gang", gang_job("by-rack", 1, 4, one_rack));
  patch("Node", "a1", "status: {conditions: [{type: Ready, status: Unknown}]}", "/status");
  EXPECT_EQ(where("gang") + ", " + pod_nodes(), "a:1, a2");
  must(client->remove("Node", "a2"));
  EXPECT_EQ(where("gang") + ", " + pod_nodes(), "b:1, b1");
  EXPECT_EQ(workload_of("gang")->status.eviction_count(), 0);
  for (const auto* node : {"b3", "b2", "b1"}) must(client->remove("Node", node));
  EXPECT_EQ(workload_of("gang")->status.scheduling_stats.evictions,
            (std::vector{EvictionCount{"NodeFailures", "", 1}}));
}

TEST_F(Topologies, ARackThatIsTooSmallNowLosesOnlyThePodsThatDoNotRun) {
  add_rack_flavor();
  create("Job", "first", gang_job("by-rack", 1, 4));
  create("Job", "second", gang_job("by-rack", 2, 2));
  ASSERT_EQ(pod_nodes(), "a1 a2 a2");
  patch("Node", "a1", "spec: {taints: [{key: repair, effect: NoSchedule}]}");
  EXPECT_EQ(where("first"), "a:1");
  create("Node", "a3", node_in("a", "a3", 2));
  must(client->remove("Node", "a2"));
  EXPECT_EQ(where("first") + ", " + where("second"), "a:1, a:1 b:1");
  EXPECT_THAT(pod_nodes(), testing::AnyOf("a1 a3 b1", "a1 b1 a3"));
}

TEST_F(Topologies, WorkloadsThatFitWhatIsLeftOfARackOnlyOneAtATimeDoNotAllStay) {
  add_rack_flavor();
  stand_ins.reset();
  create("Job", "first", gang_job("by-rack", 1, 3, one_rack));
  create("Job", "second", gang_job("by-rack", 1, 3, one_rack));
  ASSERT_EQ(where("first") + " " + where("second"), "a:1 a:1");
  patch("Node", "a2", "spec: {unschedulable: true}");
  patch("Node", "a1", "status: {conditions: [{type: Ready, status: Unknown}]}", "/status");
  EXPECT_THAT(where("first") + " " + where("second"), testing::AnyOf("a:1 b:1", "b:1 a:1"));
}

TEST_F(Topologies, AHostWhosePodsAreNoLongerNeededIsNotReplaced) {
  submit("gang", 2, 4, one_rack);
  patch("Job", "gang", "status: {succeeded: 1, completedIndexes: '0'}", "/status");
  must(client->remove("Node", "a1"));
  EXPECT_EQ(where("gang"), "a2:1");
  EXPECT_EQ(workload_of("gang")->status.eviction_count(), 0);
}

TEST_F(Topologies, ALostNodeIsReplacedInsideItsRackOrTheWorkloadIsEvicted) {
  submit("filler", 2, 4, one_rack);
  submit("gang", 2, 4, one_rack);
  must(client->remove("Job", "filler"));
  must(client->remove("Node", "b1"));
  EXPECT_EQ(where("gang") + ", " + pod_nodes(), "b2:1 b3:1, b3 b2");
  EXPECT_EQ(workload_of("gang")->status.eviction_count(), 0);
  patch("Node", "b2", "status: {conditions: [{type: Ready, status: Unknown}]}", "/status");
  EXPECT_EQ(workload_of("gang")->status.scheduling_stats.evictions,
            (std::vector{EvictionCount{"NodeFailures", "", 1}}));
  EXPECT_EQ(where("gang"), "a1:1 a2:1");
}

TEST_F(Topologies, ATaintedNodeIsKeptWhileThePodsRunOnIt) {
  submit("gang", 1, 4);
  patch("Node", "a1", "spec: {taints: [{key: repair, effect: NoSchedule}]}");
  EXPECT_EQ(where("gang"), "a1:1");
  must(client->remove("Pod", database->table(Pod::kind).begin()->first.name));
  EXPECT_EQ(where("gang") + ", " + pod_nodes(), "a2:1, a2");
}

TEST_F(Topologies, ABrokenSliceIsMadeWholeWhereTheRestOfItIs) {
  submit("gang", 4, 4, "{slice-required-topology: rack, slice-size: '2'}");
  EXPECT_EQ(where("gang"), "a1:1 a2:1 b1:1 b2:1");
  create("Node", "a3", node_in("a", "a3", 8));
  must(client->remove("Node", "a1"));
  EXPECT_EQ(where("gang"), "a2:1 a3:1 b1:1 b2:1");
}

}  // namespace
}  // namespace oncue::test
