#include "tests/core/support/nodes.hpp"
#include "tests/support/clusters_test.hpp"
#include "tests/support/kinds_test.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

/// The rules for a ClusterQueue that has a MultiKueue check.
class ManagerQueues : public ClustersTest {
 public:
  void SetUp() override { start_clusters({8}); }

  std::string activity_with(const std::string& checks) {
    patch(manager(), "ClusterQueue", "main",
          "spec: {admissionChecksStrategy: {admissionChecks: " + checks + "}}");
    wait(Seconds(1));
    return state_of(manager().get<ClusterQueue>("main")->status.conditions, names::active);
  }

  /// Only the worker gets Nodes: one rack of two, with 4 cores each.
  void add_topology() {
    for (const auto* cluster : {&manager(), &worker(1)}) {
      create(*cluster, "Topology", "racks", racks_and_hosts());
      must(cluster->patch("ResourceFlavor", "standard", placed_flavor()));
    }
    for (const auto* name : {"a1", "a2"}) create(worker(1), "Node", name, node_in("a", name, 4));
  }

  PodSetAssignment assignment_of(const std::string& job) {
    return workload_of(job)->status.admission.value().pod_set_assignments.at(0);
  }
};

TEST_F(ManagerQueues, AreInactiveUnlessOneCheckCoversEveryFlavorAndNothingIsProvisioned) {
  create(manager(), "AdmissionCheck", "second",
         {{"spec", manager().stored("AdmissionCheck", "multikueue")["spec"]}});
  create(manager(), "ProvisioningRequestConfig", "nodes", yaml("spec: {provisioningClassName: any}"));
  create(
      manager(), "AdmissionCheck", "nodes",
      yaml("spec: {controllerName: kueue.x-k8s.io/provisioning-request, parameters: {apiGroup: kueue.x-k8s.io, "
           "kind: ProvisioningRequestConfig, name: nodes}}"));
  EXPECT_EQ(activity_with("[{name: multikueue}, {name: second}]"), "False MultipleMultiKueueAdmissionChecks");
  EXPECT_EQ(activity_with("[{name: nodes}, {name: multikueue}]"), "False MultiKueueWithProvisioningRequest");
  EXPECT_EQ(activity_with("[{name: multikueue, onFlavors: [standard]}]"), "True Ready");
  create(manager(), "ResourceFlavor", "spot");
  auto queue = cpu_queue(4);
  auto& flavors = queue["spec"]["resourceGroups"][0]["flavors"];
  flavors.push_back(merged(flavors[0], "name: spot"));
  must(manager().patch("ClusterQueue", "main", queue));
  EXPECT_EQ(activity_with("[{name: multikueue, onFlavors: [standard]}]"),
            "False MultiKueueAdmissionCheckAppliedPerFlavor");
}

TEST_F(ManagerQueues, LeavePlacementToTheWorkerAndNeedNoNodes) {
  add_topology();
  create(manager(), "Job", "first", gang_job("main", 2, 4, "{required-topology: rack}"));
  create(manager(), "Job", "second", gang_job("main", 2, 4, "{required-topology: rack}"));
  wait(Seconds(5));
  restart_plane(manager());
  wait(Seconds(5));
  EXPECT_EQ(running(), "worker1: first");
  EXPECT_TRUE(workload_of("first")->status.admitted());
  EXPECT_EQ(assignment_of("first").delayed_topology_request, DelayedTopology::Ready);
  EXPECT_FALSE(assignment_of("first").topology_assignment);
  EXPECT_EQ(assignment_of("second").delayed_topology_request, DelayedTopology::Pending);
  EXPECT_EQ(manager().get<ClusterQueue>("main")->status.flavors_reservation.at(0).resources.at(0).total.text(),
            "16");
  erase(manager(), "Job", "first");
  wait(Seconds(60));
  EXPECT_EQ(running(), "worker1: second");
}

TEST_F(ManagerQueues, PreemptInAFlavorWithATopology) {
  add_topology();
  must(
      manager().patch("ClusterQueue", "main", cpu_queue(8, "preemption: {withinClusterQueue: LowerPriority}")));
  create(manager(), "WorkloadPriorityClass", "high", yaml("value: 100"));
  create(manager(), "Job", "low", gang_job("main", 2, 4, "{required-topology: rack}"));
  wait(Seconds(5));
  create(manager(), "Job", "high",
         merged(gang_job("main", 2, 4, "{required-topology: rack}"),
                "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}"));
  wait(Seconds(60));
  EXPECT_EQ(running(), "worker1: high");
}

TEST_F(ManagerQueues, LetAnElasticJobGrowInAFlavorWithATopology) {
  add_topology();
  create(manager(), "Job", "grows",
         cpu_job("main", 1,
                 "{metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true'}}, spec: {parallelism: 2, "
                 "completions: 100}}"));
  wait(Seconds(5));
  patch(manager(), "Job", "grows", "spec: {parallelism: 6}");
  wait(Seconds(10));
  EXPECT_EQ(worker(1).get<Job>("grows")->status.active, 6);
}

TEST_F(ManagerQueues, NeedNoTopologyObject) {
  must(manager().patch("ResourceFlavor", "standard", placed_flavor()));
  create(manager(), "Job", "plain", cpu_job("main", 1));
  wait(Seconds(5));
  EXPECT_EQ(running(), "worker1: plain");
}

TEST_F(ManagerQueues, AdmitOnceAnotherControllerHasPassedTheCheck) {
  add_topology();
  stop_plane(worker(1));
  create(manager(), "Job", "handed-over", gang_job("main", 2, 4, "{required-topology: rack}"));
  wait(Seconds(5));
  stop_plane(manager());
  const auto name = workload_of("handed-over")->metadata.name;
  auto status = merged(manager().stored("Workload", name)["status"], "clusterName: worker1");
  status["nominatedClusterNames"] = nullptr;
  status["admissionChecks"][0]["state"] = "Ready";
  must(manager().patch("Workload", name, {{"status", status}}, "/status"));
  worker(1).start_plane();
  wait(Seconds(1));
  restart_plane(manager());
  wait(Seconds(5));
  EXPECT_TRUE(workload_of("handed-over")->status.admitted());
  EXPECT_FALSE(assignment_of("handed-over").topology_assignment);
}

TEST_F(ManagerQueues, RefuseRaysAutoscaler) {
  for (const auto& [file, spec] : {std::pair{"raycluster", "{enableInTreeAutoscaling: true}"},
                                   {"rayjob", "{rayClusterSpec: {enableInTreeAutoscaling: true}}"},
                                   {"rayservice", "{rayClusterConfig: {enableInTreeAutoscaling: true}}"}}) {
    const auto job = merged(
        KindsTest::example(file)[0],
        fmt::format("{{metadata: {{annotations: {{kueue.x-k8s.io/elastic-job: 'true'}}}}, spec: {}}}", spec));
    EXPECT_THAT(done(manager().create(job))->message(), HasSubstr("cannot be scaled on its worker")) << file;
    EXPECT_EQ(done(worker(1).create(job))->code(), 201) << file;
  }
}

}  // namespace
}  // namespace oncue::test
