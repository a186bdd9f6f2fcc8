#include <boost/algorithm/string/erase.hpp>

#include "core/jobs/pod_facts.hpp"
#include "core/multicluster/job_copies.hpp"
#include "core/schema/codec.hpp"
#include "tests/support/dispatch_test.hpp"

namespace oncue::test {
namespace {

class DispatchedKindsTest : public DispatchTest {
 public:
  /// Some kinds add containers that request memory.
  void cover_memory() {
    auto queue = cpu_queue(100);
    auto& group = queue["spec"]["resourceGroups"][0];
    group["coveredResources"].push_back("memory");
    group["flavors"][0]["resources"].push_back(yaml("{name: memory, nominalQuota: 1Ti}"));
    for (auto* cluster : {&manager(), &worker(1), &worker(2)})
      must(cluster->patch("ClusterQueue", "main", queue));
  }
  static std::ptrdiff_t count_admitted(const VirtualCluster& cluster) {
    return std::ranges::count_if(cluster.all<Workload>(), [](const Ref<Workload>& each) {
      return each->status.admitted() && !each->status.evicted() && !each->status.finished();
    });
  }
  static std::ptrdiff_t count_ungated(const VirtualCluster& cluster) {
    return std::ranges::count_if(cluster.all<Pod>(), [](const Ref<Pod>& pod) {
      return pod->spec.scheduling_gates.empty() && !pod->ended() && !pod->metadata.deletion_timestamp;
    });
  }
};

class EveryDispatchedKind : public DispatchedKindsTest, public testing::WithParamInterface<const char*> {};

TEST_P(EveryDispatchedKind, RunsOnAWorkerMovesWhenThatDrainsAndLeavesNothingBehind) {
  start_clusters();
  cover_memory();
  for (auto* cluster : {&worker(1), &worker(2)}) {
    if (GetParam() != std::string("trainjob")) continue;
    create_example(*cluster, GetParam());
    erase(*cluster, "TrainJob", "sample");
  }
  create_example(manager(), GetParam(), "metadata: {annotations: {play.oncue/run-time: 1h}}");
  wait(minutes(35));
  const auto workloads = manager().all<Workload>();
  ASSERT_THAT(workloads, testing::Not(IsEmpty()));
  for (const auto& each : workloads) {
    ASSERT_EQ(each->status.cluster_name, "worker1");
    EXPECT_EQ(each->status.eviction_count(), 0);
    EXPECT_TRUE(holds(each->status.conditions, names::pods_ready));
    EXPECT_TRUE(holds(worker(1).get<Workload>(each->metadata.name)->status.conditions, names::pods_ready));
  }
  EXPECT_EQ(count_admitted(worker(1)), std::ssize(workloads));
  EXPECT_EQ(count_ungated(manager()), 0);

  patch(worker(1), "ClusterQueue", "main", "spec: {stopPolicy: HoldAndDrain}");
  wait(minutes(3));
  EXPECT_EQ(copies_on(worker(1)), "");
  const bool is_bare = std::string(GetParam()).starts_with("pod");
  EXPECT_EQ(count_admitted(worker(2)), is_bare ? 0 : std::ssize(workloads));
  EXPECT_EQ(count_admitted(manager()), count_admitted(worker(2)));

  for (const auto* kind : manager().database->kinds()) {
    if (kind->namespaced && kind->name != Workload::kind && manager().find(kind->name, "sample"))
      erase(manager(), kind->name, "sample");
  }
  wait(minutes(3));
  EXPECT_EQ(copies_on(worker(2)), "");
  EXPECT_EQ(count_ungated(worker(2)), 0);
}

INSTANTIATE_TEST_SUITE_P(Examples, EveryDispatchedKind,
                         testing::Values("appwrapper", "deployment", "jaxjob", "job", "jobset",
                                         "leaderworkerset", "mpijob", "paddlejob", "pod", "pod-group",
                                         "pytorchjob", "raycluster", "rayjob", "rayservice", "statefulset",
                                         "tfjob", "trainjob", "xgboostjob"),
                         [](const auto& each) { return boost::erase_all_copy(std::string(each.param), "-"); });

TEST_F(DispatchedKindsTest, AJobSetAndAPodGroupRunToTheirEnd) {
  start_clusters({100});
  create_example(manager(), "jobset", "metadata: {annotations: {play.oncue/run-time: 1m}}");
  create_example(manager(), "pod-group");
  wait(minutes(11));
  for (const auto& each : manager().all<Workload>())
    EXPECT_EQ(state_of(each->status.conditions, names::finished), "True Succeeded") << each->metadata.name;
  EXPECT_EQ(manager().stored("JobSet", "sample")["status"]["terminalState"], "Completed");
  EXPECT_EQ(manager().get<Pod>("driver")->status.phase, "Succeeded");
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(DispatchedKindsTest, AnEvictedGroupsQuotaIsFreedAsSoonAsItsPodsHaveStopped) {
  start_clusters({100});
  create_example(manager(), "pod-group");
  ASSERT_EQ(count_ungated(worker(1)), 3);
  patch(manager(), "Workload", "sample", "spec: {active: false}");
  wait(Seconds(2));
  EXPECT_EQ(manager().get<ClusterQueue>("main")->status.flavors_reservation.at(0).resources.at(0).total.text(),
            "0");
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(DispatchedKindsTest, APodOnTheManagerNeverLooksUnschedulable) {
  start_clusters({100});
  worker(1).stand_ins.reset();
  create_example(manager(), "pod");
  patch(manager(), "Pod", "sample",
        "status: {conditions: [{type: PodScheduled, status: 'False', reason: SchedulingGated}]}", "/status");
  patch(worker(1), "Pod", "sample",
        "status: {message: waits, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]}",
        "/status");
  const auto pod = manager().get<Pod>("sample");
  EXPECT_TRUE(awaits_admission(*pod));
  EXPECT_EQ(pod->status.message, "waits");
  EXPECT_EQ(state_of(pod->status.conditions, "PodScheduled"), "False SchedulingGated");
}

TEST_F(DispatchedKindsTest, TheGroupsOfASetStayTogetherAndFollowItsReplicas) {
  start_clusters({2, 100});
  create_example(manager(), "leaderworkerset");
  wait(Seconds(20));
  EXPECT_EQ(count_ungated(worker(1)), 3);
  EXPECT_EQ(copies_on(worker(2)), "");
  patch(worker(1), "ClusterQueue", "main", to_text(cpu_queue(100)));
  patch(manager(), "LeaderWorkerSet", "sample", "spec: {replicas: 3}");
  wait(Seconds(20));
  EXPECT_EQ(count_ungated(worker(1)), 9);
  patch(manager(), "LeaderWorkerSet", "sample", "spec: {replicas: 1}");
  wait(minutes(2));
  EXPECT_EQ(count_ungated(worker(1)), 3);
  EXPECT_EQ(count_admitted(worker(1)), 1);
}

TEST_F(DispatchedKindsTest, AnElasticJobGrowsAndShrinksOnItsWorkerWithoutStopping) {
  start_clusters({4, 100}, "multiKueue: {workerLostTimeout: 5m}");
  submit("a", 1,
         "{metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true'}}, spec: {parallelism: 2, completions: "
         "100}}");
  wait(Seconds(5));
  const auto first_pod = worker(1).all<Pod>().front()->metadata;
  for (const auto& [asked, running] : {std::pair{4, 4}, {6, 4}, {1, 1}, {3, 3}}) {
    patch(manager(), "Job", "a", fmt::format("spec: {{parallelism: {}}}", asked));
    wait(minutes(6));
    EXPECT_EQ(count_ungated(worker(1)), running) << asked;
    EXPECT_EQ(count_admitted(worker(1)), 1) << asked;
    EXPECT_EQ(count_admitted(manager()), 1) << asked;
    EXPECT_EQ(copies_on(worker(2)), "");
  }
  EXPECT_EQ(worker(1).get<Pod>(first_pod.name)->metadata.uid, first_pod.uid);
  erase(manager(), "Job", "a");
  wait(minutes(2));
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(DispatchedKindsTest, AnElasticJobThatShrinksBackWhileItsWorkerAdmitsItsGrowthGoesOn) {
  start_clusters({4});
  submit("a", 1, "{metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true'}}, spec: {completions: 100}}");
  const auto uid = worker(1).get<Job>("a")->metadata.uid;
  worker(1).route.hang();
  patch(manager(), "Job", "a", "spec: {parallelism: 3}");
  patch(manager(), "Job", "a", "spec: {parallelism: 1}");
  worker(1).route.heal();
  wait(minutes(3));
  EXPECT_EQ(worker(1).get<Job>("a")->metadata.uid, uid);
  EXPECT_EQ(count_ungated(worker(1)), 1);
  EXPECT_EQ(count_admitted(manager()), 1);
}

TEST_F(DispatchedKindsTest, ASmallerSizeIsPassedOnOnlyOnceTheWorkloadHasIt) {
  start_clusters({4});
  submit("a", 1,
         "{metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true'}}, spec: {parallelism: 3, completions: "
         "100}}");
  const DispatchedKinds kinds(manager().environment.configuration);
  const auto& kind = *kinds.named(Job::kind);
  const auto before = workload_of("a");
  const auto copy = job_copy_of(kind, *as_other(manager().get<Job>("a")), *before, "multikueue");
  patch(manager(), "Job", "a", "spec: {parallelism: 1}");
  const auto revised = [&](const Workload& workload) {
    return revised_job_copy(kind, copy, *as_other(manager().get<Job>("a")), workload);
  };
  EXPECT_FALSE(revised(*before));
  EXPECT_THAT(revised(*workload_of("a")).value().content, HasSubstr(R"("parallelism":1)"));
}

TEST_F(DispatchedKindsTest, AnElasticJobThatIsEvictedWhileItWaitsToGrowMovesWhole) {
  start_clusters({4, 100});
  submit("a", 1,
         "{metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true'}}, spec: {parallelism: 2, completions: "
         "100}}");
  patch(manager(), "Job", "a", "spec: {parallelism: 6}");
  wait(Seconds(5));
  patch(worker(1), "ClusterQueue", "main", "spec: {stopPolicy: HoldAndDrain}");
  wait(minutes(2));
  EXPECT_EQ(copies_on(worker(1)), "");
  EXPECT_EQ(count_ungated(worker(2)), 6);
}

TEST_F(DispatchedKindsTest, AnElasticJobThatHasGrownRunsAgainAfterAnEviction) {
  start_clusters({4, 4});
  submit("a", 1,
         "{metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true'}}, spec: {parallelism: 2, completions: "
         "100}}");
  patch(manager(), "Job", "a", "spec: {parallelism: 3}");
  wait(Seconds(5));
  patch(worker(1), "ClusterQueue", "main", "spec: {stopPolicy: HoldAndDrain}");
  wait(minutes(1));
  EXPECT_EQ(count_ungated(worker(2)), 3);
}

TEST_F(DispatchedKindsTest, AnElasticRayClusterGrowsOnItsWorker) {
  start_clusters({100});
  create_example(manager(), "raycluster", "metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true'}}");
  wait(Seconds(5));
  const auto before = count_ungated(worker(1));
  const auto uid = worker(1).stored("RayCluster", "sample")["metadata"]["uid"];
  auto groups = manager().stored("RayCluster", "sample")["spec"]["workerGroupSpecs"];
  groups[0]["replicas"] = groups[0]["replicas"].get<int>() + 2;
  must(manager().patch("RayCluster", "sample", {{"spec", {{"workerGroupSpecs", groups}}}}));
  wait(Seconds(20));
  EXPECT_EQ(count_ungated(worker(1)), before + 2 * groups[0]["numOfHosts"].get<std::ptrdiff_t>());
  EXPECT_EQ(worker(1).stored("RayCluster", "sample")["metadata"]["uid"], uid);
}

TEST_F(DispatchedKindsTest, ARayServicesApplicationsArePassedOn) {
  start_clusters({100});
  create_example(manager(), "rayservice");
  wait(Seconds(5));
  patch(manager(), "RayService", "sample", "spec: {serveConfigV2: changed}");
  wait(Seconds(5));
  EXPECT_EQ(worker(1).stored("RayService", "sample")["spec"]["serveConfigV2"], "changed");
  EXPECT_EQ(workload_of("sample", "RayService")->status.eviction_count(), 0);
}

TEST_F(DispatchedKindsTest, AWorkerThatDoesNotQueueTheKindIsPassedOver) {
  start_clusters();
  worker(1).environment.configuration.integrations.frameworks = {"batch/job"};
  restart_plane(worker(1));
  create_example(manager(), "pod", "metadata: {annotations: {play.oncue/run-time: 1h}}");
  wait(Seconds(61));
  EXPECT_THAT(message_of(workload_of("sample", "Pod")->status.conditions, names::evicted),
              HasSubstr("integrations.frameworks"));
  wait(minutes(2));
  EXPECT_EQ(count_ungated(worker(2)), 1);
}

TEST_F(DispatchedKindsTest, ASparkApplicationIsRejected) {
  start_clusters();
  cover_memory();
  create_example(manager(), "sparkapplication");
  EXPECT_THAT(message_of(workload_of("sample", "SparkApplication")->status.conditions, names::evicted),
              HasSubstr("No multikueue adapter found for owner kind SparkApplication"));
}

}  // namespace
}  // namespace oncue::test
