#include "core/common/lookup.hpp"
#include "core/flavors/pools.hpp"
#include "tests/core/support/nodes.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

Json declaration() {
  return yaml(R"(
    spec:
      topologies: [{metadata: {name: racks}, spec: {levels: [{nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]}}]
      resourceFlavors: [{name: gpu, nodeLabels: {pool: standard}, topologyName: racks}]
      workloadPriorityClasses: [{metadata: {name: high}, value: 100}]
      clusterQueues:
        - name: team
          namespaces: [default]
          spec:
            namespaceSelector: {}
            resourceGroups: [{coveredResources: [cpu], flavors: [{name: gpu, resources: [{name: cpu, nominalQuota: 8}]}]}])");
}

constexpr auto without_topology = "spec: {resourceFlavors: [{name: gpu, nodeLabels: {pool: standard}}]}";

class FlavorSyncer : public PlaneTest {
 public:
  void SetUp() override {
    start_plane();
    create("Node", "a1", node_in("a", "a1", 8));
  }

  void declare(const std::string& more = "{}") {
    create("KaiwoQueueConfig", "kaiwo", merged(declaration(), more));
  }
  void edit(const std::string& change) { patch("KaiwoQueueConfig", "kaiwo", change); }

  std::string status() const {
    const auto& stored = get<KaiwoQueueConfig>("kaiwo")->status;
    return stored.status + " " + state_of(stored.conditions, "Ready");
  }
  std::string message(const char* type = "Ready") const {
    return message_of(get<KaiwoQueueConfig>("kaiwo")->status.conditions, type);
  }

  void expect_plain_flavor_at_rest() {
    wait(Seconds(5));
    EXPECT_EQ(get<ResourceFlavor>("gpu")->spec,
              (ResourceFlavorSpec{{{"pool", "standard"}, {worker_label, "true"}}}));
    EXPECT_THAT(get<ResourceFlavor>("gpu")->metadata.annotations, testing::IsEmpty());
    EXPECT_TRUE(holds(get<ClusterQueue>("team")->status.conditions, names::active));
    EXPECT_EQ(status(), "READY True InStep");
    const auto version = database->version();
    wait(std::chrono::hours(1));
    for (const auto* kind : database->kinds())
      EXPECT_TRUE(kind->name == UsageRecord::kind || database->history(*kind, version)->empty()) << kind->name;
  }
};

TEST_F(FlavorSyncer, CreatesInOrderAndRemovesInReverse) {
  declare();
  edit("spec: {topologies: null, resourceFlavors: null, clusterQueues: null, workloadPriorityClasses: null}");
  wait(Seconds(1));
  std::vector<std::string> steps;
  for (const auto& [key, stored] : database->table(Event::kind))
    steps.push_back(std::get<Ref<Event>>(stored->object)->message);
  EXPECT_THAT(steps,
              testing::ElementsAre("label Node a1", "create Topology racks", "create ResourceFlavor gpu",
                                   "create ClusterQueue team", "create LocalQueue default/team",
                                   "create WorkloadPriorityClass high", "delete WorkloadPriorityClass high",
                                   "delete LocalQueue default/team", "delete ClusterQueue team",
                                   "delete ResourceFlavor gpu", "delete Topology racks"));
  EXPECT_EQ(status(), "READY True InStep");
  EXPECT_TRUE(get<ResourceFlavor>("standard"));
}

TEST_F(FlavorSyncer, AReplacementLetsTheWorkFinishAndAdmitsNoMore) {
  declare();
  create("Job", "old", cpu_job("team", 1, "metadata: {annotations: {play.oncue/run-time: 1m}}"));
  edit(without_topology);
  create("Job", "new", cpu_job("team", 1));
  EXPECT_EQ(running(), "old");
  EXPECT_THAT(why_waiting("new"), HasSubstr("flavor gpu is being replaced"));
  EXPECT_EQ(status() + ": " + message(),
            "FAILED False Waiting: waiting for the workloads on it to end to delete ResourceFlavor gpu");
  wait(std::chrono::minutes(1));
  expect_plain_flavor_at_rest();
  EXPECT_EQ(workload_of("old")->status.eviction_count(), 0);
  EXPECT_EQ(get<Job>("new")->spec.template_.spec.node_selector, get<ResourceFlavor>("gpu")->spec.node_labels);
}

TEST_F(FlavorSyncer, AReplacementDrainsIfAskedTo) {
  declare("metadata: {annotations: {oncue/replace: drain}}");
  create("Job", "long", cpu_job("team", 1));
  edit(without_topology);
  EXPECT_EQ(workload_of("long")->status.scheduling_stats.evictions,
            (std::vector{EvictionCount{"FlavorDrained", "", 1}}));
  EXPECT_EQ(running(), "long");
  expect_plain_flavor_at_rest();
}

TEST_F(FlavorSyncer, AReplacementResumesAfterACrashAtAnyMessage) {
  declare();
  bool cut_short = true;
  for (int steps = 1; cut_short; ++steps) {
    client->patch("KaiwoQueueConfig", "kaiwo", yaml(without_topology));
    for (int step = 0; step < steps && system.ready() > 0; ++step) system.step(0);
    cut_short = system.ready() > 0;
    restart_controllers();
    expect_plain_flavor_at_rest();
    must(client->patch("KaiwoQueueConfig", "kaiwo", declaration()));
    ASSERT_EQ(get<ResourceFlavor>("gpu")->spec.topology_name, "racks");
  }
}

TEST_F(FlavorSyncer, AReplacementIsCalledOffWithItsCause) {
  declare();
  const auto uid = get<ResourceFlavor>("gpu")->metadata.uid;
  create("Job", "old", cpu_job("team", 1));
  edit(without_topology);
  create("Job", "new", cpu_job("team", 1));
  must(client->patch("KaiwoQueueConfig", "kaiwo", declaration()));
  EXPECT_EQ(running(), "new old");
  EXPECT_EQ(get<ResourceFlavor>("gpu")->metadata.uid, uid);
}

TEST_F(FlavorSyncer, NewLevelsReplaceTheTopologyOnceItsFlavorsAreIdle) {
  declare();
  create("Job", "old", cpu_job("team", 1));
  edit("spec: {topologies: [{metadata: {name: racks}, spec: {levels: [{nodeLabel: rack}]}}]}");
  create("Job", "new", cpu_job("team", 1));
  EXPECT_EQ(running(), "old");
  must(client->remove("Job", "old"));
  EXPECT_EQ(placement_of(*workload_of("new")), "a:1");
}

TEST_F(FlavorSyncer, ABadEditDestroysNothing) {
  declare();
  const auto before = get<ResourceFlavor>("gpu");
  edit(
      "spec: {workloadPriorityClasses: [], resourceFlavors: [{name: gpu, nodeLabels: {a: a, b: b, c: c, d: d, "
      "e: e, f: f, g: g, h: h}}]}");
  EXPECT_EQ(status(), "FAILED False Invalid");
  EXPECT_THAT(message(), HasSubstr("ResourceFlavor gpu: spec.nodeLabels"));
  edit("spec: {resourceFlavors: [{name: gpu, nodeLabels: {pool: standard}, topologyName: rakcs}]}");
  EXPECT_THAT(message(), HasSubstr("it names Topology rakcs"));
  EXPECT_EQ(find_condition(get<KaiwoQueueConfig>("kaiwo")->status.conditions, "Ready")->observed_generation, 3);
  EXPECT_EQ(get<ResourceFlavor>("gpu"), before);
  EXPECT_TRUE(get<WorkloadPriorityClass>("high"));
}

TEST_F(FlavorSyncer, ReportsATakenNameAndAMissingNamespaceAndDoesTheRest) {
  create("WorkloadPriorityClass", "high", yaml("value: 7"));
  auto body = declaration();
  body["spec"]["clusterQueues"][0]["namespaces"].push_back("later");
  create("KaiwoQueueConfig", "kaiwo", body);
  EXPECT_EQ(status(), "FAILED False NameTaken");
  EXPECT_EQ(get<WorkloadPriorityClass>("high")->value, 7);
  must(client->remove("WorkloadPriorityClass", "high"));
  EXPECT_EQ(status() + ": " + message("Warning"),
            "READY True InStep: LocalQueue later/team waits for its namespace");
  create("Namespace", "later");
  EXPECT_TRUE(database->find({LocalQueue::kind, {"later", "team"}}));
}

TEST_F(FlavorSyncer, RepairsDrift) {
  declare(without_topology);
  const auto spec = get<ClusterQueue>("team")->spec;
  patch("ClusterQueue", "team", "spec: {stopPolicy: Hold}");
  must(client->remove("LocalQueue", "team"));
  must(client->remove("ResourceFlavor", "gpu"));
  EXPECT_EQ(get<ClusterQueue>("team")->spec, spec);
  EXPECT_TRUE(get<LocalQueue>("team"));
  EXPECT_FALSE(get<ResourceFlavor>("gpu")->metadata.deletion_timestamp);
  expect_plain_flavor_at_rest();
}

TEST_F(FlavorSyncer, DiscoveryFollowsTheNodesAndInventsNoLabels) {
  const std::string pool = "cpu-only-0gpu-7core-57gi";
  const auto quota = [&] {
    return get<ClusterQueue>("kaiwo")->spec.resource_groups.at(0).flavors.at(0).resources.at(0).nominal_quota;
  };
  create("KaiwoConfig", "kaiwo", yaml("spec: {dynamicallyUpdateDefaultClusterQueue: true}"));
  EXPECT_EQ(get<ResourceFlavor>(pool)->spec,
            (ResourceFlavorSpec{.node_labels = {{pool_label, pool}}, .topology_name = "default-topology"}));
  EXPECT_THAT(message("Warning"),
              HasSubstr("until it is labelled with kaiwo/topology-block and kaiwo/topology-rack"));
  create("Node", "a2", node_in("a", "a2", 8));
  EXPECT_EQ(quota(), Quantity::of(14));
  patch("Node", "a2", "spec: {unschedulable: true}");
  EXPECT_EQ(quota(), Quantity::of(7));
  for (const auto* name : {"a1", "a2"}) must(client->remove("Node", name));
  EXPECT_FALSE(get<ResourceFlavor>(pool));
  EXPECT_EQ(get<KaiwoQueueConfig>("kaiwo")->metadata.generation, 1);
}

TEST_F(FlavorSyncer, TakesBackItsOwnLabelsAndTaintsAndNoOthers) {
  patch("Node", "a1",
        "{metadata: {labels: {kaiwo/worker: 'true', nvidia.com/gpu.product: T4}}, spec: {taints: [{key: own, "
        "effect: NoSchedule}]}}");
  const auto before = get<Node>("a1");
  create("KaiwoConfig", "kaiwo", yaml("spec: {nodes: {addTaintsToGpuNodes: true}}"));
  declare();
  EXPECT_EQ(get<Node>("a1")->metadata.labels.at(gpu_model_label), "t4");
  EXPECT_EQ(get<Node>("a1")->spec.taints.back(), (Taint{"kaiwo.silogen.ai/gpu", "true", "NoSchedule"}));
  must(client->remove("KaiwoQueueConfig", "kaiwo"));
  wait(Seconds(1));
  EXPECT_TRUE(get<Node>("a1")->is_like(*before));
  EXPECT_FALSE(get<ResourceFlavor>("gpu"));
}

}  // namespace
}  // namespace oncue::test
