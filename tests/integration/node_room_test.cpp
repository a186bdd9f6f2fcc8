// What takes room on a node, and when that is free again.
#include "tests/support/topologies_test.hpp"

namespace oncue::test {
namespace {

/// A Job whose pods each bind the port 2222 of their host.
Json listening(Json job) {
  job["spec"]["template"]["spec"]["containers"][0]["ports"].push_back(
      {{"containerPort", 22}, {"hostPort", 2222}});
  return job;
}

TEST_F(Topologies, CordonsTaintsReadinessAndOtherPodsCount) {
  patch("Node", "a1", "spec: {unschedulable: true}");
  patch("Node", "a2", "spec: {taints: [{key: repair, effect: NoSchedule}]}");
  patch("Node", "b1", "status: {conditions: [{type: Ready, status: 'False'}]}", "/status");
  create("Pod", "daemon", merged(pod_template("{cpu: 1}"), "spec: {nodeName: b2}"));
  submit("first", 1, 4);
  submit("second", 1, 4);
  EXPECT_EQ(where("first") + " " + where("second"), "b3:1 nowhere");
  patch("Pod", "daemon", "status: {phase: Succeeded}", "/status");
  EXPECT_EQ(where("second"), "b2:1");
}

TEST_F(Topologies, ANodeInTwoFlavorsIsCountedOnceWhateverTheirLevels) {
  add_rack_flavor();
  create("Job", "wide", gang_job("by-rack", 3, 4, one_rack));
  submit("narrow", 2, 4, one_rack);
  submit("late", 1, 4);
  create("Job", "later", gang_job("by-rack", 1, 4));
  EXPECT_EQ(where("wide") + " " + where("narrow"), "b:3 a1:1 a2:1");
  EXPECT_EQ(running(), "narrow wide");
  restart_controllers();
  EXPECT_EQ(running(), "narrow wide");
  must(client->remove("Job", "later"));
  must(client->remove("Job", "wide"));
  EXPECT_EQ(where("late"), "b1:1");
}

TEST_F(Topologies, AHostIsKnownByItsLabelWhichNodesMayShare) {
  create("Node", "left-half", node_in("c", "big", 10));
  create("Node", "right-half", node_in("c", "big", 10));
  submit("gang", 4, 5, "{required-topology: kubernetes.io/hostname}");
  EXPECT_EQ(where("gang"), "big:4");
}

TEST_F(Topologies, RoomOnASharedHostIsBookedWhereThePodsMayRun) {
  create("Node", "closed-half",
         merged(node_in("c", "big", 10), "spec: {taints: [{key: repair, effect: NoSchedule}]}"));
  create("Node", "open-half", node_in("c", "big", 10));
  submit("first", 1, 10);
  submit("second", 1, 10);
  EXPECT_EQ(running(), "first");
}

TEST_F(Topologies, TaintsSelectorsAndAffinityCountInATopologyWithoutHosts) {
  add_rack_flavor();
  patch("Node", "b3", "metadata: {labels: {disk: ssd}}");
  const auto placed = [&](int pods, const std::string& spec) {
    create("Job", "choosy",
           merged(gang_job("by-rack", pods, 4, one_rack), "spec: {template: {spec: " + spec + "}}"));
    auto found = where("choosy");
    must(client->remove("Job", "choosy"));
    return found;
  };
  EXPECT_EQ(placed(1, "{nodeSelector: {rack: b}}"), "b:1");
  EXPECT_EQ(placed(1, "{nodeSelector: {disk: ssd}}"), "b:1");
  EXPECT_EQ(placed(2, "{nodeSelector: {disk: ssd}}"), "nowhere");
  EXPECT_EQ(placed(1, R"({affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
                        {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}}})"),
            "b:1");
  patch("Node", "a1", "spec: {taints: [{key: age, value: '3', effect: NoSchedule}]}");
  EXPECT_EQ(placed(2, "{}"), "b:2");
  EXPECT_EQ(placed(2, "{tolerations: [{key: age, operator: Lt, value: '5'}]}"), "a:2");
}

TEST_F(Topologies, RoomInARackIsBookedWhereItsPodsAreBound) {
  add_rack_flavor();
  auto workload = cpu_workload("by-rack", 4);
  workload["spec"]["podSets"][0]["name"] = "main";
  create("Workload", "wide", workload);
  bind_pod("wide-0", "wide", "a2", 4);
  submit("narrow", 1, 4);
  EXPECT_EQ(where_bare("wide") + " " + where("narrow"), "a:1 a1:1");
}

TEST_F(Topologies, APodOfAnEvictedWorkloadThatIsBoundLateMovesItsNeighboursRoom) {
  add_rack_flavor();
  auto workload = cpu_workload("by-rack", 4);
  workload["spec"]["podSets"][0]["name"] = "main";
  for (const auto* name : {"leaving", "staying"}) create("Workload", name, workload);
  patch("Workload", "leaving", "spec: {active: false}");
  bind_pod("late", "leaving", "a2", 4);
  submit("narrow", 1, 4);
  EXPECT_EQ(where_bare("leaving") + " " + where_bare("staying") + " " + where("narrow"), "a:1 a:1 b1:1");
}

TEST_F(Topologies, PodsWithOneHostPortGetAHostEach) {
  create("Pod", "daemon", yaml(R"(spec: {nodeName: a1, hostNetwork: true,
                                         containers: [{name: a, image: a, ports: [{containerPort: 2222}]}]})"));
  create("Job", "first", listening(gang_job("main", 2, 1)));
  create("Job", "second", listening(gang_job("main", 2, 1)));
  create("Job", "third", listening(gang_job("main", 1, 1)));
  EXPECT_EQ(where("first") + ", " + where("second") + ", " + where("third"), "a2:1 b1:1, b2:1 b3:1, nowhere");
  restart_controllers();
  EXPECT_EQ(running(), "first second");
  must(client->remove("Pod", "daemon"));
  EXPECT_EQ(where("third"), "a1:1");
  create("Job", "urgent", merged(listening(gang_job("main", 1, 1)), urgent));
  EXPECT_EQ(running(), "first second urgent");
}

TEST_F(Topologies, ARackHoldsOnePodWithAHostPortForEachNode) {
  add_rack_flavor();
  create("Job", "first", listening(gang_job("by-rack", 3, 1, one_rack)));
  create("Job", "second", listening(gang_job("by-rack", 1, 1, one_rack)));
  create("Job", "third", listening(gang_job("by-rack", 2, 1, one_rack)));
  create("Job", "narrow", listening(gang_job("main", 1, 1)));
  EXPECT_EQ(where("first") + " " + where("second") + " " + where("third") + " " + where("narrow"),
            "b:3 a:1 nowhere a2:1");
}

TEST_F(Topologies, ALeaderSharesNoHostPortWithItsWorkers) {
  auto workload = cpu_workload("main", 1);
  auto& pod_sets = workload["spec"]["podSets"];
  pod_sets[0] = merged(pod_sets[0], "{name: leader, topologyRequest: {required: rack, podSetGroupName: ring}}");
  pod_sets[0]["template"] = listening(cpu_job("main", 1))["spec"]["template"];
  pod_sets.push_back(merged(pod_sets[0], "{name: workers, count: 2}"));
  create("Workload", "ring", workload);
  EXPECT_EQ(placement_of(*get<Workload>("ring"), 0) + ", " + placement_of(*get<Workload>("ring"), 1),
            "b1:1, b2:1 b3:1");
}

TEST_F(Topologies, APodIsCountedOnceAndFillsItsHostAfterItsWorkloadHasGone) {
  submit_bare("old", 1, 2);
  bind_pod("old-0", "old", "a1", 2);
  submit("beside", 1, 2);
  EXPECT_EQ(where("beside"), "a1:1");
  must(client->remove("Workload", "old"));
  wait(std::chrono::hours(1));
  submit("rest", 4, 4);
  submit("last", 1, 2);
  restart_controllers();
  EXPECT_EQ(running(), "beside rest");
  patch("Pod", "old-0", "status: {phase: Succeeded}", "/status");
  EXPECT_EQ(where("last"), "a1:1");
}

TEST_F(Topologies, ADeletedPodFillsItsHostUntilTheMarginAfterItsGracePeriod) {
  bind_pod("placed", "gone", "a1", 4);
  create("Pod", "other",
         merged(pod_template("{cpu: 4}"),
                "{metadata: {finalizers: [example.com/stopping]}, spec: {nodeName: a2}}"));
  for (const auto* name : {"placed", "other"}) must(client->remove("Pod", name));
  submit("gang", 5, 4);
  wait(Seconds(58));
  EXPECT_EQ(running(), "");
  wait(Seconds(3));
  EXPECT_EQ(running(), "gang");
}

TEST_F(Topologies, AFinishedPodSetFreesItsHosts) {
  auto workload = cpu_workload("main", 4);
  auto& pod_sets = workload["spec"]["podSets"];
  pod_sets[0] = merged(pod_sets[0], "{name: early, count: 2}");
  pod_sets.push_back(merged(pod_sets[0], "{name: late, count: 3}"));
  create("Workload", "stages", workload);
  submit("next", 2, 4);
  EXPECT_EQ(running(), "");
  patch("Workload", "stages", "status: {reclaimablePods: [{name: early, count: 2}]}", "/status");
  EXPECT_EQ(where("next"), "a1:1 a2:1");
}

TEST_F(Topologies, APartlyFinishedPodSetFreesHostsOnceItsRunningPodsTellWhich) {
  submit("filler", 3, 4, one_rack);
  submit_bare("gang", 2, 4);
  submit("next", 1, 4);
  patch("Workload", "gang", "status: {reclaimablePods: [{name: main, count: 1}]}", "/status");
  EXPECT_EQ(where_bare("gang") + ", " + where("next"), "a1:1 a2:1, nowhere");
  bind_pod("gang-1", "gang", "a2", 4);
  EXPECT_EQ(where_bare("gang") + ", " + where("next"), "a2:1, a1:1");
}

}  // namespace
}  // namespace oncue::test
