#include <fmt/core.h>

#include "core/model/lookup.hpp"
#include "tests/core_support/nodes.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

constexpr auto one_rack = "{required-topology: rack}";

/// Rack a has two nodes of 4 cores, and rack b three. The queue "main" has more quota than that.
class Topologies : public PlaneTest {
 public:
  void SetUp() override {
    start_plane();
    create("Topology", "racks", racks_and_hosts());
    must(client->patch("ResourceFlavor", "standard", placed_flavor()));
    for (const std::string name : {"a1", "a2", "b1", "b2", "b3"})
      create("Node", name, node_in(name.substr(0, 1), name, 4));
    create_queue("main", cpu_queue(100, "preemption: {withinClusterQueue: LowerPriority}"));
    create("WorkloadPriorityClass", "high", yaml("value: 100"));
  }

  void submit(const std::string& name, int pods, int cores, const std::string& annotations = "{}",
              const std::string& more = "{}") {
    create("Job", name, merged(gang_job("main", pods, cores, annotations), more));
  }

  /// A second flavor, and a queue of the same name that has only that.
  void add_flavor(const std::string& name, const Json& body) {
    create("ResourceFlavor", name, body);
    auto queue = cpu_queue(100);
    queue["spec"]["resourceGroups"][0]["flavors"][0]["name"] = name;
    create_queue(name, queue);
  }

  /// The flavor and queue "by-rack", whose topology has no hosts.
  void add_rack_flavor() {
    create("Topology", "coarse", yaml("spec: {levels: [{nodeLabel: rack}]}"));
    add_flavor("by-rack", yaml("spec: {nodeLabels: {pool: standard}, topologyName: coarse}"));
  }

  /// A Workload of the queue "main", for whose Pods the test stands in.
  void submit_bare(const std::string& name, int pods, int cores, int priority = 0) {
    auto workload = cpu_workload("main", cores, priority);
    workload["spec"]["podSets"][0].update({{"name", "main"}, {"count", pods}});
    create("Workload", name, workload);
  }

  /// A finalizer keeps it once it is deleted.
  void bind_pod(const std::string& name, const std::string& workload, const std::string& node, int cores) {
    auto pod = pod_template(fmt::format("{{cpu: {}}}", cores));
    pod["metadata"] = {
        {"finalizers", {"example.com/stopping"}},
        {"labels", {{names::pod_set_label, "main"}}},
        {"annotations",
         {{names::workload_annotation, workload}, {names::unconstrained_topology_annotation, "true"}}}};
    pod["spec"].update({{"nodeName", node}, {"nodeSelector", {{names::hostname_label, node}}}});
    create("Pod", name, pod);
  }

  std::string where_bare(const std::string& name) const { return placement_of(*get<Workload>(name)); }

  std::string where(const std::string& job) const { return placement_of(*workload_of(job)); }

  /// The node of each Pod, in the order of their names.
  std::string pod_nodes() const {
    std::vector<std::string> nodes;
    for (const auto& [key, stored] : database->table(Pod::kind))
      nodes.push_back(std::get<Ref<Pod>>(stored->object)->spec.node_name);
    return joined(nodes, " ");
  }
};

/// A Job whose pods each bind the port 2222 of their host.
Json listening(Json job) {
  job["spec"]["template"]["spec"]["containers"][0]["ports"].push_back(
      {{"containerPort", 22}, {"hostPort", 2222}});
  return job;
}

constexpr auto urgent = "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}";

TEST_F(Topologies, PodsAreGatedAndThenReleasedByRank) {
  submit("gang", 5, 2, one_rack);
  EXPECT_EQ(where("gang"), "b1:2 b2:2 b3:1");
  EXPECT_EQ(get<Job>("gang")->spec.template_.spec.scheduling_gates, std::vector{Gate{names::topology_gate}});
  EXPECT_EQ(pod_nodes(), "b1 b1 b2 b2 b3");
  patch("Workload", workload_of("gang")->metadata.name, "spec: {active: false}");
  EXPECT_THAT(get<Job>("gang")->spec.template_.spec.scheduling_gates, testing::IsEmpty());
  EXPECT_EQ(pod_nodes(), "");
}

TEST_F(Topologies, AWaitingGangSaysHowManyPodsTheBestDomainHoldsAndStartsWhenANodeComes) {
  submit("gang", 4, 4, one_rack);
  EXPECT_THAT(why_waiting("gang"), HasSubstr("allows to fit only 3 out of 4 pod(s) in one rack"));
  create("Node", "b4", node_in("b", "b4", 4));
  EXPECT_EQ(where("gang"), "b1:1 b2:1 b3:1 b4:1");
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

TEST_F(Topologies, APreemptorWaitsForTheLastPodOfItsVictimAndEvictsNoOther) {
  submit_bare("bystander", 4, 4, 1);
  submit_bare("victim", 1, 4);
  bind_pod("victim-0", "victim", "b3", 4);
  submit("urgent", 1, 4, "{}", urgent);
  patch("Workload", "victim", "status: {admission: null, conditions: []}", "/status");
  wait(Seconds(5));
  must(client->remove("Pod", "victim-0"));
  wait(Seconds(5));
  EXPECT_EQ(running(), "");
  patch("Pod", "victim-0", "metadata: {finalizers: null}");
  EXPECT_EQ(where("urgent"), "b3:1");
  EXPECT_EQ(get<Workload>("bystander")->status.eviction_count(), 0);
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

TEST_F(Topologies, PodsThatLookPlacedNeverRunInAPlainFlavor) {
  add_flavor("plain", Json::object());
  create("Job", "odd", gang_job("plain", 1, 4, "{unconstrained-topology: 'false'}"));
  EXPECT_THAT(why_waiting("odd"), HasSubstr("does not support TopologyAwareScheduling"));
}

TEST_F(Topologies, AFlavorOutlivesTheWorkThatIsPlacedInIt) {
  submit("gang", 1, 4);
  patch("ClusterQueue", "main", "spec: {resourceGroups: []}");
  must(client->remove("ResourceFlavor", "standard"));
  must(client->remove("Node", "a1"));
  EXPECT_EQ(where("gang"), "a2:1");
  must(client->remove("Job", "gang"));
  EXPECT_FALSE(get<ResourceFlavor>("standard"));
}

TEST_F(Topologies, AHostWhosePodsAreNoLongerNeededIsNotReplaced) {
  submit("gang", 2, 4, one_rack);
  patch("Job", "gang", "status: {succeeded: 1, completedIndexes: '0'}", "/status");
  must(client->remove("Node", "a1"));
  EXPECT_EQ(where("gang"), "a2:1");
  EXPECT_EQ(workload_of("gang")->status.eviction_count(), 0);
}

TEST_F(Topologies, PreemptionProvesThePlacementFirst) {
  submit("in-a", 2, 4, one_rack);
  submit("in-b", 1, 4, one_rack);
  submit("too-big", 4, 4, one_rack, urgent);
  EXPECT_EQ(running(), "in-a in-b");
  submit("urgent", 3, 4, one_rack, urgent);
  EXPECT_EQ(running(), "in-a urgent");
  EXPECT_EQ(workload_of("in-a")->status.eviction_count(), 0);
}

TEST_F(Topologies, WhatIsFreedOnTheNodesIsHeldForThePreemptorAgainstOtherTrees) {
  add_flavor("same-nodes", placed_flavor());
  submit("in-a", 2, 4, one_rack, urgent);
  submit("quick", 1, 4, one_rack);
  submit("slow", 2, 4, one_rack, "metadata: {annotations: {play.oncue/stop-time: 1m}}");
  create("Job", "outsider", gang_job("same-nodes", 1, 4));
  submit("urgent", 3, 4, one_rack, urgent);
  EXPECT_EQ(running(), "in-a");
  wait(std::chrono::minutes(1));
  EXPECT_EQ(running(), "in-a urgent");
}

TEST_F(Topologies, WhereAFlavorHasTheQuotaButNotTheNodesTheSearchGoesOn) {
  create("ResourceFlavor", "large", yaml("spec: {nodeLabels: {pool: large}, topologyName: racks}"));
  create("Node", "c1", merged(node_in("c", "c1", 16), "metadata: {labels: {pool: large}}"));
  for (const auto* when : {"MayStopSearch", "TryNextFlavor"}) {
    auto queue = cpu_queue(100, fmt::format("flavorFungibility: {{whenCanPreempt: {}}}", when));
    auto& flavors = queue["spec"]["resourceGroups"][0]["flavors"];
    flavors.push_back(merged(flavors[0], "name: large"));
    must(client->patch("ClusterQueue", "main", queue));
    submit("gang", 4, 4, one_rack);
    EXPECT_EQ(where("gang"), "c1:4");
    must(client->remove("Job", "gang"));
  }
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

TEST_F(Topologies, AGroupSharesAFlavorAndADomain) {
  auto workload = cpu_workload("main", 4);
  auto& pod_sets = workload["spec"]["podSets"];
  pod_sets[0] = merged(pod_sets[0], "{name: leader, topologyRequest: {required: rack, podSetGroupName: ring}}");
  pod_sets.push_back(merged(pod_sets[0], "{name: workers, count: 2}"));
  create("Workload", "ring", workload);
  EXPECT_EQ(placement_of(*get<Workload>("ring"), 0) + ", " + placement_of(*get<Workload>("ring"), 1),
            "b1:1, b2:1 b3:1");
}

TEST_F(Topologies, PlacementWaitsForProvisioningAndChargesOnce) {
  create("ProvisioningRequestConfig", "cloud", yaml("spec: {provisioningClassName: example.com}"));
  create("AdmissionCheck", "cloud", yaml(R"(
    spec:
      controllerName: kueue.x-k8s.io/provisioning-request
      parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: cloud})"));
  must(client->patch("ClusterQueue", "main",
                     cpu_queue(16, "admissionChecksStrategy: {admissionChecks: [{name: cloud}]}")));
  submit("gang", 2, 8, one_rack);
  wait(Seconds(5));
  EXPECT_THAT(message_of(workload_of("gang")->status.conditions, names::admitted),
              HasSubstr("only 0 out of 2"));
  create("Node", "c1", node_in("c", "c1", 16));
  wait(Seconds(1));
  EXPECT_EQ(running() + " " + where("gang"), "gang c1:2");
  EXPECT_EQ(get<ClusterQueue>("main")->status.flavors_reservation.at(0).resources.at(0).total,
            Quantity::of(16));
}

TEST_F(Topologies, PartialAdmissionGoesByWholeSlices) {
  submit("gang", 8, 4, "{slice-required-topology: rack, slice-size: '2'}",
         "metadata: {annotations: {kueue.x-k8s.io/job-min-parallelism: '1'}}");
  EXPECT_EQ(where("gang"), "a1:1 a2:1 b1:1 b2:1");
  EXPECT_EQ(get<Job>("gang")->spec.parallelism, 4);
}

TEST_F(Topologies, AShapeThatCannotBeIsRefused) {
  const auto refusal = [&](const char* annotations) {
    return done(client->create(document("Job", "odd", gang_job("main", 7, 1, annotations))))->message();
  };
  EXPECT_THAT(refusal("{slice-required-topology: rack, slice-size: '3'}"),
              HasSubstr("podset-slice-size]: Invalid value: 7 pods cannot be cut into slices of 3"));
  EXPECT_THAT(
      refusal(
          R"({slice-required-topology-constraints: '[{"topology":"rack","size":7},{"topology":"host","size":2}]'})"),
      HasSubstr("7 pods cannot be cut into slices of 2"));
  EXPECT_THAT(refusal("{slice-required-topology-constraints: rack}"), HasSubstr("must be like"));
  EXPECT_THAT(refusal("{required-topology: rack, preferred-topology: rack}"), HasSubstr("only one of"));
}

}  // namespace
}  // namespace oncue::test
