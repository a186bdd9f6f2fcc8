// Promises of domains, planned maintenance, and hosts that stay down.

#include "tests/support/timed_test.hpp"
#include "tests/support/topologies_test.hpp"

namespace oncue::test {
namespace {

class TimedNodes : public Timed<Topologies> {
 public:
  void submit_for(const std::string& name, int pods, int limit, const std::string& annotations = one_rack,
                  const std::string& queue = "main") {
    create("Job", name, limited(gang_job(queue, pods, 4, annotations), limit));
  }

  void pin(const std::string& name, const std::string& host, int limit) {
    auto job = limited(gang_job("main", 1, 4), limit);
    job["spec"]["template"]["spec"]["nodeSelector"][names::hostname_label] = host;
    create("Job", name, job);
  }

  void plan_maintenance(const std::string& node, int from, int until) {
    annotate("Node", node,
             fmt::format("{{oncue/unavailable: '{}/{}'}}", format_time(at(from)), format_time(at(until))));
  }

  /// Starts a gang on b1 and b2, and stops the stand-ins, which would delete a Pod as soon as its Node is down.
  void start_gang() {
    for (const auto* node : {"a1", "a2"}) must(client->remove("Node", node));
    submit("gang", 2, 4, one_rack);
    wait(Seconds(1));
    stand_ins.reset();
  }

  void take_down(const std::string& node) {
    patch("Node", node,
          fmt::format("status: {{conditions: [{{type: Ready, status: Unknown, lastTransitionTime: '{}'}}]}}",
                      format_time(system.now())),
          "/status");
  }
};

TEST_F(TimedNodes, TheDomainThatEmptiesFirstIsKeptFromEveryQueue) {
  annotate("ClusterQueue", "main", "{oncue/backfill: Easy}");
  create_queue("stranger", cpu_queue(100));
  pin("in-a", "a1", 100);
  pin("in-b", "b1", 900);
  pin("in-b-too", "b2", 900);
  submit_for("head", 2, 50);
  EXPECT_EQ(promised("head"), 100);
  submit_for("long", 1, 500, "{}");
  EXPECT_EQ(where("long"), "b3:1");
  submit_for("longer", 1, 500, "{}", "stranger");
  restart_controllers();
  EXPECT_FALSE(workload_of("longer")->status.reserved());
  submit_for("short", 1, 90, "{}", "stranger");
  EXPECT_EQ(where("short"), "a2:1");
  wait_until(101);
  EXPECT_EQ(where("head"), "a1:1 a2:1");
}

TEST_F(TimedNodes, AGangThatNoDomainCanHoldTakesNobodysPromise) {
  annotate("ClusterQueue", "main", "{oncue/backfill: Easy}");
  pin("in-b", "b1", 100);
  submit_for("too-wide", 4, 50);
  submit_for("head", 3, 50);
  EXPECT_EQ(promised("too-wide"), -1);
  EXPECT_EQ(promised("head"), 100);
}

TEST_F(TimedNodes, WorkGoesToANodeOnlyIfItIsGoneBeforeTheMaintenance) {
  for (const auto* node : {"b1", "b2", "b3"}) plan_maintenance(node, 100, 200);
  submit_for("endless", 3, no_limit);
  submit_for("long", 3, 101);
  submit_for("short", 3, 100);
  EXPECT_EQ(running(), "short");
  EXPECT_THAT(why_waiting("long"), testing::HasSubstr("maintenance"));
  wait_until(199);
  EXPECT_EQ(running(), "");
  wait_until(200);
  EXPECT_EQ(running(), "endless");
}

TEST_F(TimedNodes, AHeadThatWaitsForDistantMaintenanceLeavesThePromiseToTheNext) {
  annotate("ClusterQueue", "main", "{oncue/backfill: Easy}");
  for (const auto* node : {"a1", "a2", "b1", "b2", "b3"}) plan_maintenance(node, 900'000, 900'100);
  submit_for("endless", 1, no_limit);
  pin("in-b", "b1", 100);
  submit_for("big", 3, 50);
  EXPECT_EQ(promised("endless"), 900'100);
  EXPECT_EQ(promised("big"), 100);
}

TEST_F(TimedNodes, APromiseAndAReplacementBothAvoidMaintenance) {
  annotate("ClusterQueue", "main", "{oncue/backfill: Easy}");
  submit_for("running", 1, no_limit, "{}");
  plan_maintenance("a2", 100, 200);
  plan_maintenance("b3", 100, 300);
  must(client->remove("Node", "a1"));
  EXPECT_EQ(where("running"), "b1:1");
  submit_for("head", 2, 500);
  EXPECT_EQ(promised("head"), 300);
  annotate("Node", "b3", "{oncue/unavailable: null}");
  EXPECT_EQ(where("head"), "b2:1 b3:1");
}

TEST_F(TimedNodes, AHostThatStaysDownIsReplacedWhenItsQueueSays) {
  start_gang();
  annotate("ClusterQueue", "main", "{oncue/replace-host-after: 30s}");
  take_down("b1");
  const auto due = system.now() + Seconds(30);
  restart_controllers();
  wait(due - Seconds(1) - system.now());
  EXPECT_EQ(where("gang"), "b1:1 b2:1");
  wait(Seconds(1));
  EXPECT_EQ(where("gang") + ", " + pod_nodes(), "b2:1 b3:1, b2");
  take_down("b2");
  wait(Seconds(60));
  EXPECT_EQ(evictions("gang"), 0);
  create("Node", "b4", node_in("b", "b4", 4));
  EXPECT_EQ(where("gang"), "b3:1 b4:1");
}

class TimedNodesWithRecovery : public TimedNodes {
 public:
  TimedNodesWithRecovery() {
    environment.configuration.wait_for_pods_ready = {.timeout = Seconds(600), .recovery_timeout = Seconds(180)};
  }
};

TEST_F(TimedNodesWithRecovery, AHostIsReplacedHalfwayThroughTheTimeoutUnlessItsPodWouldNotBeMadeAgain) {
  start_gang();
  create("Node", "c1", node_in("c", "c1", 4));
  submit_bare("bare", 1, 4);
  const auto host = where_bare("bare").substr(0, 2);
  bind_pod("bare", "bare", host, 4);
  for (const auto* node : {"b4", "b5"}) create("Node", node, node_in("b", node, 4));
  take_down("b1");
  take_down(host);
  wait(Seconds(89));
  EXPECT_EQ(where("gang"), "b1:1 b2:1");
  wait(Seconds(1));
  EXPECT_EQ(where("gang"), "b2:1 b4:1");
  EXPECT_EQ(where_bare("bare"), host + ":1");
}

}  // namespace
}  // namespace oncue::test
