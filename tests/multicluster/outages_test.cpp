#include "core/multicluster/leases.hpp"
#include "tests/support/dispatch_test.hpp"

namespace oncue::test {
namespace {

using Outages = DispatchTest;

TEST_F(Outages, ALostWorkerKeepsItsJobByDefault) {
  start_clusters();
  submit("a");
  const auto uid = worker(1).get<Job>("a")->metadata.uid;
  worker(1).route.cut();
  wait(minutes(60));
  EXPECT_EQ(activity_of("worker1"), "False ClientConnectionFailed");
  EXPECT_EQ(state_of(manager().get<AdmissionCheck>("multikueue")->status.conditions, names::active),
            "True SomeActiveClusters");
  EXPECT_EQ(running(), "worker1: a");
  worker(1).route.heal();
  wait(minutes(1));
  EXPECT_EQ(activity_of("worker1"), "True Active");
  EXPECT_EQ(worker(1).get<Job>("a")->metadata.uid, uid);
  EXPECT_EQ(status_of("a").eviction_count(), 0);
}

TEST_F(Outages, NeitherAnEvictionNorDeletingTheWorkloadMovesTheJobOfALostWorker) {
  start_clusters();
  submit("a");
  submit("b");
  worker(1).route.cut();
  wait(Seconds(10));
  set_active(manager(), "a", false);
  set_active(manager(), "a", true);
  erase(manager(), "Workload", workload_of("b")->metadata.name);
  wait(minutes(10));
  EXPECT_EQ(running(), "worker1: a b");
  worker(1).route.heal();
  wait(minutes(2));
  for (const auto* job : {"a", "b"}) EXPECT_TRUE(status_of(job).admitted() && !status_of(job).evicted()) << job;
  EXPECT_EQ(worker(1).all<Job>().size() + worker(2).all<Job>().size(), 2);
}

TEST_F(Outages, AJobThatEndedOrWasDeletedMeanwhileIsNotRunAgain) {
  start_clusters();
  submit("ends", 1, "metadata: {annotations: {play.oncue/run-time: 1m}}");
  submit("deleted");
  worker(1).route.cut();
  erase(manager(), "Job", "deleted");
  set_active(manager(), "ends", false);
  set_active(manager(), "ends", true);
  wait(minutes(5));
  restart_plane(manager());
  worker(1).route.heal();
  wait(minutes(1));
  EXPECT_EQ(state_of(status_of("ends").conditions, names::finished), "True Succeeded");
  EXPECT_EQ(copies_on(worker(1)) + copies_on(worker(2)), "");
}

TEST_F(Outages, ASecondNameForOneClusterDisturbsNoJob) {
  start_clusters({4});
  submit("a");
  const auto uid = worker(1).get<Job>("a")->metadata.uid;
  set_kubeconfig("twin", "worker1");
  create(manager(), "MultiKueueCluster", "twin", yaml("spec: {clusterSource: {kubeConfig: {location: twin}}}"));
  patch(manager(), "MultiKueueConfig", "workers", "spec: {clusters: [worker1, twin]}");
  wait(Seconds(10));
  submit("b", 2);
  submit("c", 2);
  wait(minutes(1));
  restart_dispatcher();
  wait(minutes(1));
  EXPECT_EQ(running(), "worker1: a b");
  EXPECT_EQ(worker(1).get<Job>("a")->metadata.uid, uid);
  EXPECT_EQ(status_of("b").eviction_count(), 0);
  EXPECT_THAT(notes_of("c"), HasSubstr("its kubeconfig leads to the same cluster as that of"));
}

TEST_F(Outages, ARenamedClusterLosesTheCopiesOfItsOldName) {
  start_clusters({4});
  submit("a");
  set_kubeconfig("worker1", "nonsense");
  set_kubeconfig("renamed", "worker1");
  create(manager(), "MultiKueueCluster", "renamed",
         yaml("spec: {clusterSource: {kubeConfig: {location: renamed}}}"));
  patch(manager(), "MultiKueueConfig", "workers", "spec: {clusters: [renamed]}");
  wait(minutes(1));
  EXPECT_EQ(status_of("a").eviction_count(), 0);
  erase(manager(), "MultiKueueCluster", "worker1");
  wait(minutes(2));
  EXPECT_EQ(status_of("a").cluster_name, "renamed");
  EXPECT_EQ(running(), "worker1: a");
  EXPECT_EQ(worker(1).get<Job>("a")->metadata.annotations.at(names::worker_annotation), "renamed");
}

TEST_F(Outages, AnOperatorCanSayThatAWorkerIsGone) {
  start_clusters({4, 4, 4});
  submit("a");
  worker(1).route.cut();
  wait(Seconds(10));
  patch(manager(), "MultiKueueCluster", "worker1", "metadata: {annotations: {oncue/gone: 'true'}}");
  wait(Seconds(10));
  EXPECT_EQ(status_of("a").cluster_name, "worker2");
  worker(1).route.heal();
  wait(Seconds(20));
  EXPECT_EQ(running(), "worker2: a");
  EXPECT_EQ(activity_of("worker1"), "False DeclaredGone");

  worker(2).route.cut();
  wait(Seconds(10));
  erase(manager(), "MultiKueueCluster", "worker2");
  wait(Seconds(10));
  EXPECT_EQ(status_of("a").cluster_name, "worker3");
}

TEST_F(Outages, TheJobOfADeletedClusterThatCanBeReachedIsStoppedFirst) {
  start_clusters();
  submit("a", 1, "metadata: {annotations: {play.oncue/stop-time: 20s}}");
  erase(manager(), "MultiKueueCluster", "worker1");
  wait(Seconds(15));
  EXPECT_EQ(worker(1).get<Job>("a")->status.active, 1);
  EXPECT_EQ(copies_on(worker(2)), "");
  wait(Seconds(15));
  EXPECT_EQ(running(), "worker2: a");
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(Outages, AHungWorkerDelaysNoOther) {
  start_clusters();
  worker(1).route.hang();
  submit("a");
  EXPECT_EQ(running(), "worker2: a");
  wait(Seconds(20));
  EXPECT_EQ(activity_of("worker1"), "False ClientConnectionFailed");
  worker(1).route.heal();
  wait(Seconds(30));
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(Outages, RefusedCredentialsAreNotTakenForAnOutage) {
  start_clusters({4});
  worker(1).route.inject([](const HttpRequest&) { return RequestFault{.answer = unauthorized("/api")}; });
  wait(Seconds(20));
  EXPECT_EQ(activity_of("worker1"), "False BadKubeConfig");
  worker(1).route.inject({});
  wait(Seconds(20));
  EXPECT_EQ(activity_of("worker1"), "True Active");
}

TEST_F(Outages, AChangedKubeconfigIsReadAgain) {
  start_clusters({4});
  submit("a");
  set_kubeconfig("worker1", "worker1 with a new token");
  wait(Seconds(6));
  EXPECT_EQ(dials["worker1"], 2);
  set_kubeconfig("worker1", "nonsense");
  wait(Seconds(6));
  EXPECT_EQ(activity_of("worker1"), "False BadKubeConfig");
  set_kubeconfig("worker1", "worker1");
  wait(Seconds(6));
  EXPECT_EQ(activity_of("worker1"), "True Active");
  EXPECT_EQ(status_of("a").eviction_count(), 0);
}

TEST_F(Outages, AFencedJobStopsBeforeItIsDispatchedAgainThoughTheManagerRestarts) {
  start_clusters({4, 4}, "multiKueue: {workerLostTimeout: 10m}");
  submit("a", 1, "metadata: {annotations: {play.oncue/stop-time: 30s}}");
  wait(minutes(45));
  EXPECT_EQ(state_of(status_of("a").conditions, names::fenced), "True LeaseEnforced");
  EXPECT_EQ(status_of("a").eviction_count(), 0);
  worker(1).route.cut();
  wait(minutes(5));
  restart_plane(manager());
  wait(minutes(5));
  EXPECT_EQ(worker(1).get<Job>("a")->status.active, 0);
  EXPECT_EQ(state_of(copy_on(1, "a")->status.conditions, names::evicted), "True DeactivatedDueToLeaseExpired");
  EXPECT_EQ(copies_on(worker(2)), "");
  wait(Seconds(15));
  EXPECT_EQ(running(), "worker2: a");
}

TEST_F(Outages, AJobIsFencedInTheMomentInWhichItGrows) {
  start_clusters({4}, "multiKueue: {workerLostTimeout: 10m}");
  submit("a", 1, "{metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true'}}, spec: {completions: 9}}");
  worker(1).route.inject([](const HttpRequest& request) {
    return RequestFault{.answer = request.method == "PATCH" ? std::optional(HttpResponse{503}) : std::nullopt};
  });
  patch(manager(), "Job", "a", "spec: {parallelism: 2}");
  worker(1).route.cut();
  EXPECT_EQ(worker(1).all<Workload>().size(), 2);
  wait(minutes(10));
  EXPECT_EQ(running(), "");
}

TEST_F(Outages, AGroupThatWasFencedBeforeItStartedRunsWhenItsWorkerIsBack) {
  start_clusters({4, 1}, "multiKueue: {workerLostTimeout: 1m}");
  worker(1).stand_ins.reset();
  create_example(manager(), "pod-group");
  worker(1).route.cut();
  wait(minutes(2));
  ASSERT_THAT(manager().get<Workload>("sample")->status.nominated_cluster_names, ElementsAre("worker2"));
  worker(1).start_stand_ins();
  worker(1).route.heal();
  wait(Seconds(30));
  EXPECT_EQ(manager().get<Pod>("driver")->status.phase, "Running");
}

TEST_F(Outages, AWorkerThatDoesNotEnforceTheLeaseIsNamed) {
  start_clusters({4}, "multiKueue: {workerLostTimeout: 10m}");
  worker(1).route.inject([](const HttpRequest& request) {
    return RequestFault{.delay = request.method == "PATCH" ? Seconds(1) : Seconds(0)};
  });
  submit("a");
  stop_plane(worker(1));
  wait(Seconds(10));
  EXPECT_EQ(state_of(status_of("a").conditions, names::fenced), "False WorkerCannotFence");
}

TEST_F(Outages, LeasesEndWhenTheTimeoutIsTakenOut) {
  start_clusters({4}, "multiKueue: {workerLostTimeout: 10m}");
  submit("a");
  manager().environment.configuration.multi_kueue.worker_lost_timeout.reset();
  restart_plane(manager());
  wait(Seconds(5));
  worker(1).route.cut();
  wait(minutes(20));
  EXPECT_EQ(running(), "worker1: a");
  EXPECT_EQ(state_of(status_of("a").conditions, names::fenced), "False NoLease");
}

TEST(Leases, LeaveThePodsTheirGracePeriod) {
  const auto workload = make<Workload>("w", cpu_workload("main", 1));
  const auto terms = [&](Duration timeout) {
    const auto [length, wait] = lease_terms(workload, timeout);
    return std::pair(length / Seconds(1), wait / Seconds(1));
  };
  EXPECT_THAT(terms(minutes(15)), testing::Pair(780, 900));
  EXPECT_THAT(terms(Seconds(20)), testing::Pair(10, 45));
  EXPECT_THAT(terms(Seconds(0)), testing::Pair(5, 40));
}

}  // namespace
}  // namespace oncue::test
