#include "tests/support/dispatch_test.hpp"

namespace oncue::test {
namespace {

using Dispatching = DispatchTest;

TEST_F(Dispatching, AJobRunsOnOneWorkerAndItsEndComesBack) {
  start_clusters();
  submit("a", 1,
         "{metadata: {annotations: {play.oncue/run-time: 1m}}, spec: {ttlSecondsAfterFinished: 0, "
         "backoffLimit: 2}}");
  EXPECT_EQ(running(), "worker1: a");
  EXPECT_EQ(manager().get<Job>("a")->spec.managed_by, names::multikueue_controller);
  EXPECT_EQ(manager().get<Job>("a")->status.active, 1);
  EXPECT_EQ(manager().names("Pod"), "");
  EXPECT_TRUE(status_of("a").admitted());
  EXPECT_EQ(status_of("a").cluster_name, "worker1");
  EXPECT_THAT(status_of("a").nominated_cluster_names, IsEmpty());
  EXPECT_EQ(check_of("a").message, "The workload was admitted on \"worker1\"");
  EXPECT_EQ(copies_on(worker(2)), "");
  const auto spec = worker(1).stored("Job", "a")["spec"];
  EXPECT_EQ(spec["backoffLimit"], 2);
  EXPECT_FALSE(spec.contains("managedBy"));
  EXPECT_FALSE(spec.contains("ttlSecondsAfterFinished"));

  wait(minutes(2));
  EXPECT_EQ(manager().get<Job>("a")->status.succeeded, 1);
  EXPECT_EQ(state_of(status_of("a").conditions, names::finished), "True Succeeded");
  EXPECT_EQ(status_of("a").cluster_name, "worker1");
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(Dispatching, AWaitingJobSaysWhyNoWorkerHasTakenIt) {
  start_clusters({2, 2, 8});
  erase(worker(3), "LocalQueue", "main");
  submit("a", 4);
  wait(Seconds(2));
  EXPECT_THAT(status_of("a").nominated_cluster_names, ElementsAre("worker1", "worker2", "worker3"));
  EXPECT_THAT(notes_of("a"),
              testing::ContainsRegex("worker1, worker2: .*insufficient quota.*\nworker3: .*LocalQueue main"));
  EXPECT_EQ(worker(1).names("Job"), "");

  connect(start_worker("worker4", 4).name);
  wait(Seconds(2));
  EXPECT_EQ(running(), "worker4: a");
}

TEST_F(Dispatching, NothingIsOfferedBeforeTheOtherChecksPass) {
  start_clusters();
  create(manager(), "AdmissionCheck", "approval", yaml("spec: {controllerName: example.com/approval}"));
  patch(manager(), "AdmissionCheck", "approval",
        "status: {conditions: [{type: Active, status: 'True', reason: Active, message: ok, lastTransitionTime: "
        "'2026-01-01T00:00:00Z'}]}",
        "/status");
  patch(manager(), "ClusterQueue", "main",
        "spec: {admissionChecksStrategy: {admissionChecks: [{name: approval}, {name: multikueue}]}}");
  submit("a");
  wait(minutes(1));
  EXPECT_TRUE(status_of("a").reserved());
  EXPECT_EQ(copies_on(worker(1)), "");
  auto stored = manager().stored("Workload", workload_of("a")->metadata.name);
  stored["status"]["admissionChecks"][0]["state"] = "Ready";
  must(manager().patch("Workload", workload_of("a")->metadata.name, {{"status", stored["status"]}}, "/status"));
  EXPECT_EQ(running(), "worker1: a");
}

TEST_F(Dispatching, TheManagersQuotaIsFreedOnlyOnceTheJobHasStoppedOnItsWorker) {
  start_clusters();
  submit("a", 1, "metadata: {annotations: {play.oncue/stop-time: 20s}}");
  set_active(manager(), "a", false);
  wait(Seconds(15));
  EXPECT_FALSE(copy_on(1, "a")->spec.active);
  EXPECT_TRUE(status_of("a").reserved());
  EXPECT_EQ(status_of("a").cluster_name, "worker1");
  wait(Seconds(10));
  EXPECT_FALSE(status_of("a").reserved());
  EXPECT_EQ(status_of("a").cluster_name, "");
  EXPECT_EQ(manager().get<Job>("a")->status.active, 0);
  EXPECT_EQ(copies_on(worker(1)), "");
  set_active(manager(), "a", true);
  wait(Seconds(5));
  EXPECT_EQ(running(), "worker1: a");
}

TEST_F(Dispatching, AJobThatItsWorkerEvictsIsDispatchedAgain) {
  start_clusters();
  submit("a");
  patch(worker(1), "ClusterQueue", "main", "spec: {stopPolicy: HoldAndDrain}");
  wait(Seconds(10));
  EXPECT_EQ(running(), "worker2: a");
  EXPECT_EQ(status_of("a").eviction_count(), 1);
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(Dispatching, AJobThatIsDeletedOnItsWorkerIsDispatchedAgain) {
  start_clusters();
  submit("a");
  const auto first = worker(1).get<Job>("a")->metadata.uid;
  erase(worker(1), "Job", "a");
  wait(minutes(2));
  EXPECT_EQ(running(), "worker1: a");
  EXPECT_NE(worker(1).get<Job>("a")->metadata.uid, first);
  EXPECT_FALSE(status_of("a").finished());
}

TEST_F(Dispatching, ACopyThatEndsOutOfSyncIsRetriedOnAnotherWorker) {
  start_clusters();
  submit("a", 1, "spec: {parallelism: 1, completions: 2}");
  patch(worker(1), "Job", "a", "spec: {parallelism: 2}");
  wait(Seconds(20));
  EXPECT_EQ(running(), "worker2: a");
  EXPECT_FALSE(status_of("a").finished());
}

TEST_F(Dispatching, AnObjectOfTheSameNameOnTheWorkerIsLeftAlone) {
  start_clusters();
  create(worker(1), "Job", "a", cpu_job("main", 1));
  const auto own = worker(1).get<Job>("a")->metadata.uid;
  submit("a");
  wait(Seconds(3));
  EXPECT_THAT(notes_of("a"), HasSubstr("worker1: the Job is refused: an object of that name is there already"));
  wait(minutes(1));
  EXPECT_EQ(running(), "worker1: a, worker2: a");
  EXPECT_EQ(status_of("a").cluster_name, "worker2");
  erase(manager(), "Job", "a");
  wait(Seconds(5));
  EXPECT_EQ(running(), "worker1: a");
  EXPECT_EQ(worker(1).get<Job>("a")->metadata.uid, own);
}

TEST_F(Dispatching, AJobThatItsOnlyWorkerRefusesIsRetriedEverMoreSlowly) {
  start_clusters({4});
  create(worker(1), "Job", "a", cpu_job("main", 1));
  submit("a");
  wait(minutes(5));
  EXPECT_EQ(check_of("a").retry_count, status_of("a").eviction_count());
  EXPECT_GE(check_of("a").requeue_after_seconds, 32);
}

TEST_F(Dispatching, ACopyThatKeepsBeingDeletedIsRecreatedEverMoreSlowly) {
  start_clusters({1});
  submit("a", 2);
  int created = 0;
  for (int second = 0; second < 120; ++second, wait(Seconds(1))) {
    if (!copy_on(1, "a")) continue;
    erase(worker(1), "Workload", workload_of("a")->metadata.name);
    ++created;
  }
  EXPECT_THAT(created, testing::AllOf(testing::Ge(5), testing::Le(10)));
}

TEST_F(Dispatching, AJobThatWouldRunOnTheManagerIsRejected) {
  start_clusters();
  submit("a", 1, "spec: {managedBy: example.com/other}");
  create(manager(), "Workload", "bare", cpu_workload("main", 1));
  wait(Seconds(10));
  EXPECT_THAT(message_of(status_of("a").conditions, names::evicted),
              HasSubstr("its managedBy is \"example.com/other\""));
  EXPECT_THAT(message_of(manager().get<Workload>("bare")->status.conditions, names::evicted),
              HasSubstr("No multikueue adapter found"));
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(Dispatching, ANewPriorityIsPassedOnWithoutARestart) {
  start_clusters({4});
  for (auto* cluster : {&manager(), &worker(1)}) {
    create(*cluster, "WorkloadPriorityClass", "low", yaml("value: 1"));
    create(*cluster, "WorkloadPriorityClass", "high", yaml("value: 9"));
  }
  submit("a", 1, "metadata: {labels: {kueue.x-k8s.io/priority-class: low}}");
  const auto uid = copy_on(1, "a")->metadata.uid;
  patch(manager(), "Job", "a", "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}");
  wait(Seconds(5));
  const auto version = copy_on(1, "a")->metadata.resource_version;
  wait(minutes(1));
  EXPECT_EQ(copy_on(1, "a")->spec.priority, 9);
  EXPECT_EQ(copy_on(1, "a")->metadata.uid, uid);
  EXPECT_EQ(copy_on(1, "a")->metadata.resource_version, version);
}

TEST_F(Dispatching, AWorkerRunsNoMorePodsThanTheManagerHasQuotaFor) {
  start_manager(3);
  connect(start_worker("worker1", 8).name);
  submit("a", 1,
         "{metadata: {annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}}, spec: {parallelism: 6, "
         "completions: 6}}");
  wait(Seconds(2));
  EXPECT_EQ(worker(1).get<Job>("a")->status.active, 3);
  EXPECT_TRUE(status_of("a").admitted());
}

TEST_F(Dispatching, ATimeLimitIsTheManagersToEnforce) {
  start_clusters();
  submit("a", 1, "metadata: {labels: {kueue.x-k8s.io/max-exec-time-seconds: '100'}}");
  wait(minutes(3));
  EXPECT_EQ(state_of(status_of("a").conditions, names::evicted),
            "True DeactivatedDueToMaximumExecutionTimeExceeded");
  EXPECT_EQ(status_of("a").eviction_count(), 1);
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(Dispatching, AJobGoesOnWhenItsQueueLosesTheCheck) {
  start_clusters();
  submit("a", 1, "metadata: {annotations: {play.oncue/run-time: 1m}}");
  patch(manager(), "ClusterQueue", "main", "spec: {admissionChecksStrategy: null}");
  wait(Seconds(30));
  EXPECT_EQ(running(), "worker1: a");
  wait(minutes(1));
  EXPECT_TRUE(status_of("a").finished());
}

TEST_F(Dispatching, AJobThatRunsOnTheManagerGoesOnWhenItsQueueGetsTheCheck) {
  start_clusters();
  patch(manager(), "ClusterQueue", "main", "spec: {admissionChecksStrategy: null}");
  submit("a");
  patch(manager(), "ClusterQueue", "main",
        "spec: {admissionChecksStrategy: {admissionChecks: [{name: multikueue}]}}");
  wait(minutes(1));
  EXPECT_EQ(manager().running(), "a");
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(Dispatching, ACopyDoesNotFinishWhenItsJobIsRemovedFromTheWorker) {
  start_clusters({4});
  submit("a");
  const auto name = workload_of("a")->metadata.name;
  worker(1).route.cut();
  must(worker(1).patch("Workload", name,
                       yaml("metadata: {finalizers: [kueue.x-k8s.io/resource-in-use, example.com/kept]}")));
  must(worker(1).remove("Job", "a", "Orphan"));
  for (const auto& pod : worker(1).all<Pod>()) erase(worker(1), "Pod", pod->metadata.name);
  wait(minutes(2));
  EXPECT_TRUE(copy_on(1, "a")->metadata.deletion_timestamp);
  EXPECT_FALSE(copy_on(1, "a")->status.finished());
}

TEST_F(Dispatching, ACopyThatAnEarlierJobOfTheSameNameOwnedIsReleased) {
  start_clusters({4});
  submit("a");
  const auto name = workload_of("a")->metadata.name;
  worker(1).route.cut();
  stop_plane(worker(1));
  erase(worker(1), "Job", "a");
  create(worker(1), "Job", "a",
         cpu_job("main", 1, "metadata: {labels: {kueue.x-k8s.io/prebuilt-workload-name: " + name + "}}"));
  restart_plane(worker(1));
  wait(minutes(2));
  EXPECT_FALSE(worker(1).get<Workload>(name));
}

TEST_F(Dispatching, AJobThatAManagerHasLeftDoesNotTakeAnotherWorkloadOfTheSameName) {
  start_clusters({4});
  worker(1).route.cut();
  create(worker(1), "Workload", "w", cpu_workload("main", 1));
  create(worker(1), "Job", "a",
         cpu_job("main", 1,
                 "metadata: {labels: {kueue.x-k8s.io/prebuilt-workload-name: w, "
                 "kueue.x-k8s.io/multikueue-origin: multikueue}}"));
  wait(Seconds(5));
  EXPECT_THAT(worker(1).get<Workload>("w")->metadata.owner_references, IsEmpty());
}

TEST_F(Dispatching, RestartsOfEitherSideDisturbNothing) {
  start_clusters();
  submit("a", 3);
  submit("b", 3);
  submit("c", 3);
  wait(Seconds(20));
  const auto versions = [&] {
    return std::array{worker(1).get<Job>("a")->metadata.resource_version,
                      copy_on(2, "c")->metadata.resource_version, workload_of("a")->metadata.resource_version,
                      workload_of("c")->metadata.resource_version};
  };
  const auto before = versions();
  restart_dispatcher();
  restart_plane(manager());
  restart_plane(worker(1));
  wait(minutes(1));
  EXPECT_EQ(running(), "worker1: a, worker2: b");
  EXPECT_EQ(versions(), before);
}

}  // namespace
}  // namespace oncue::test
