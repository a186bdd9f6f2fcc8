// Where a workload is placed, and whom it preempts for that.
#include "tests/support/topologies_test.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

TEST_F(Topologies, PodsAreGatedAndThenReleasedByRank) {
  submit("gang", 5, 2, one_rack);
  EXPECT_EQ(where("gang"), "b1:2 b2:2 b3:1");
  EXPECT_EQ(get<Job>("gang")->spec.template_.spec.scheduling_gates, std::vector{Gate{names::topology_gate}});
  EXPECT_EQ(pod_nodes(), "b1 b1 b2 b2 b3");
  patch("Workload", workload_of("gang")->metadata.name, "spec: {active: false}");
  EXPECT_THAT(get<Job>("gang")->spec.template_.spec.scheduling_gates, testing::IsEmpty());
  EXPECT_EQ(pod_nodes(), "");
}

TEST_F(Topologies, AWaitingGangSaysWhatRoomItNeedsAndStartsWhenANodeComes) {
  submit("gang", 4, 4, one_rack);
  EXPECT_THAT(why_waiting("gang"), HasSubstr("no room on its nodes for 4 pod(s) in one rack"));
  create("Node", "b4", node_in("b", "b4", 4));
  EXPECT_EQ(where("gang"), "b1:1 b2:1 b3:1 b4:1");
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
              HasSubstr("doesn't allow to fit 2 pod(s)"));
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
