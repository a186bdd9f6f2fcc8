// Quota is charged for what really runs, until its Pods have gone and no longer.
#include "core/schema/paths.hpp"
#include "tests/support/jobs_test.hpp"

namespace oncue::test {
namespace {

class Charges : public JobsTest {
 public:
  /// A query that writes as oncue's field manager, whose edits skip the validation of queued jobs.
  const std::string unchecked = "?fieldManager=kueue";
  const std::string in_part = "metadata: {annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}}";
  const std::string without_marks =
      "metadata: {labels: {kueue.x-k8s.io/managed: null}, annotations: null, finalizers: null}";
  const std::string long_grace = "spec: {template: {spec: {terminationGracePeriodSeconds: 600}}}";
};

TEST_F(Charges, AVictimKeepsItsQuotaWhileItsStatusTellsOfTerminatingPods) {
  start_jobs();
  job_of("victim", 4, long_grace);
  patch("Job", "victim", "status: {active: 4}", "/status");
  stop_queue("HoldAndDrain");
  patch("Job", "victim", "status: {active: 0, terminating: 4}", "/status");
  wait(Seconds(620));
  EXPECT_EQ(charged(), "4");
  wait(Seconds(10));
  EXPECT_EQ(charged(), "0") << "a dead node holds it for the grace period and a margin, and no longer";
}

TEST_F(Charges, AJobOfAnyKindKeepsItsQuotaWhileAPodTerminatesWhateverItsStatusSays) {
  start_jobs();
  const auto job = must(submit(example("pytorchjob")[0]));
  const auto before = charged();
  erase(pod_of(job, "master", "spec.pytorchReplicaSpecs.Master.template"));
  stop_queue("HoldAndDrain");
  wait(Seconds(50));
  EXPECT_EQ(charged(), before);
  end_pod("master");
  EXPECT_EQ(charged(), "0");
}

TEST_F(Charges, APodOnADeadNodeCountsUntilItsGracePeriodAndAMarginAreOver) {
  start_jobs();
  const auto job = job_of("gone", 2, long_grace);
  pod_of(job, "stuck");
  erase(job);
  wait(Seconds(620));
  EXPECT_EQ(charged(), "2");
  wait(Seconds(10));
  EXPECT_EQ(charged(), "0");
  EXPECT_TRUE(all<Workload>().empty());
}

TEST_F(Charges, AJobThatIsStoppedWhileItStartsIsGivenAMomentToShowItsPods) {
  start_jobs();
  pod_of(job_of("earlier", 1), "proof");
  job_of("starting", 3);
  patch("Workload", workload_of("starting")->metadata.name, "spec: {active: false}");
  EXPECT_EQ(charged(), "4");
  wait(Seconds(2));
  EXPECT_EQ(charged(), "1");
}

TEST_F(Charges, AJobThatItsUserSuspendsIsNotResumedBesideItsOldPods) {
  start_jobs();
  const auto job = job_of("paused", 1);
  const auto pod = pod_of(job, "old");
  must(edit(job, "spec: {suspend: true}"));
  erase(pod);
  must(edit(job, "spec: {suspend: false}"));
  EXPECT_TRUE(is_suspended(job));
  end_pod("old");
  EXPECT_FALSE(is_suspended(job));
}

TEST_F(Charges, APodThatASuspendedJobLeavesBehindIsDeleted) {
  start_jobs();
  pod_of(job_of("careless", 1), "left");
  stop_queue("HoldAndDrain");
  EXPECT_EQ(pod_states(), "left=Running");
  wait(Seconds(30));
  EXPECT_EQ(pod_states(), "left=deleted");
}

TEST_F(Charges, OrphanedPodsAreChargedWhileTheyRunAndCanBeEvicted) {
  start_jobs();
  const auto job = job_of("gone", 3);
  for (const auto* name : {"a", "b", "c"}) pod_of(job, name);
  must(client->remove("Job", "gone", "Orphan"));
  restart_controllers();
  wait(std::chrono::hours(1));
  EXPECT_EQ(charged(), "3");
  end_pod("a");
  EXPECT_EQ(charged(), "2");
  stop_queue("HoldAndDrain");
  EXPECT_EQ(pod_states(), "a=Failed b=deleted c=deleted");
  end_pod("b");
  end_pod("c");
  EXPECT_EQ(charged(), "0");
}

TEST_F(Charges, AJobThatHasEndedIsChargedForThePodsThatRunOn) {
  start_jobs();
  pod_of(job_of("done", 2), "server");
  patch("Job", "done", "status: {conditions: [{type: Complete, status: 'True'}]}", "/status");
  wait(Seconds(30));
  EXPECT_EQ(charged(), "1");
  end_pod("server");
  EXPECT_EQ(state_of(workload_of("done")->status.conditions, names::finished), "True Succeeded");
}

TEST_F(Charges, APodThatIsResizedInPlaceIsChargedAndRunsOn) {
  start_jobs();
  const auto job = job_of("grows", 1);
  auto containers = pod_of(job, "pod")["spec"]["containers"];
  containers[0]["resources"]["requests"]["cpu"] = "3";
  patch("Pod", "pod", to_text({{"spec", {{"containers", containers}}}}));
  restart_controllers();
  EXPECT_EQ(charged(), "3");
  job_of("next", 2);
  EXPECT_EQ(running(), "grows");
  end_pod("pod");
  EXPECT_EQ(running(), "grows next");
}

TEST_F(Charges, MorePodsThanWereAdmittedAreCharged) {
  start_jobs();
  const auto job = job_of("twice", 1);
  erase(pod_of(job, "old"));
  pod_of(job, "replacement");
  EXPECT_EQ(charged(), "2");
  end_pod("old");
  EXPECT_EQ(charged(), "1");
}

TEST_F(Charges, APartlyAdmittedJobCannotBeResumedAtItsFullSize) {
  start_jobs();
  const auto job = job_of("part", 10, in_part);
  for (const auto& manager : {std::string(), unchecked}) {
    plane.reset();
    must(edit(job, "spec: {suspend: true}"));
    must(edit(job, "spec: {suspend: false, parallelism: 10}", manager));
    EXPECT_EQ(is_suspended(job), manager.empty());
    plane.emplace(environment, server, AssignmentsLease{caller_of(server), "default"}, settings);
    EXPECT_EQ(charged(), "4");
    EXPECT_EQ(get<Job>("part")->spec.parallelism, 4);
    EXPECT_EQ(running(), "part");
  }
}

TEST_F(Charges, APartlyAdmittedJobGivesBackWhatItNoLongerNeeds) {
  start_jobs();
  job_of("part", 10, in_part);
  patch("Job", "part", "status: {active: 4, succeeded: 5}", "/status");
  EXPECT_EQ(charged(), "4");
  patch("Job", "part", "status: {active: 1, succeeded: 9}", "/status");
  EXPECT_EQ(charged(), "1");
}

TEST_F(Charges, ARunningJobIsSuspendedByTheWriteThatMakesItLarger) {
  start_jobs();
  const auto job = job_of("grows", 2, "spec: {completions: 9}");
  EXPECT_EQ(must(edit(job, "spec: {parallelism: 3}"))["spec"]["suspend"], true);
  EXPECT_EQ(charged(), "3");
}

TEST_F(Charges, ARunningJobThatGainsAnythingThatCostsIsQueuedAgain) {
  start_jobs("resources: {deviceClassMappings: [{name: gpus, deviceClassNames: [gpu]}]}");
  create("DeviceClass", "gpu", yaml("spec: {}"));
  create("ResourceClaimTemplate", "eight",
         yaml("spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: gpu, count: 8}}]}}}"));
  create("RuntimeClass", "heavy", yaml("{handler: heavy, overhead: {podFixed: {cpu: 9}}}"));
  for (const auto* gain :
       {"{resourceClaims: [{name: a, resourceClaimTemplateName: eight}]}",
        "{initContainers: [{name: a, restartPolicy: Always, resources: {requests: {cpu: 9}}}]}",
        "{resources: {requests: {cpu: 9}}}", "{runtimeClassName: heavy}"}) {
    const auto cluster = must(submit(example("raycluster")[0]));
    ASSERT_FALSE(is_suspended(cluster));
    must(edit(cluster, fmt::format("spec: {{headGroupSpec: {{template: {{spec: {}}}}}}}", gain)));
    EXPECT_TRUE(is_suspended(cluster)) << gain;
    erase(cluster);
  }
}

TEST_F(Charges, APrebuiltWorkloadMustCoverItsJobsDevices) {
  start_jobs();
  create("Workload", "built", cpu_workload("main", 1));
  job_of("claims", 1, R"({metadata: {labels: {kueue.x-k8s.io/prebuilt-workload-name: built}},
      spec: {template: {spec: {resourceClaims: [{name: a, resourceClaimTemplateName: eight}]}}}})");
  EXPECT_EQ(running(), "");
  EXPECT_EQ(state_of(get<Workload>("built")->status.conditions, names::finished), "True OutOfSync");
}

TEST_F(Charges, AWaitingPodThatShedsItsGateAndMarksIsDeleted) {
  start_jobs();
  stop_queue("Hold");
  for (const bool away : {false, true}) {
    const auto pod = must(submit(example("pod")[0]));
    if (away) plane.reset();
    must(edit(pod, "{" + without_marks + ", spec: {schedulingGates: null}}"));
    if (away) plane.emplace(environment, server, AssignmentsLease{caller_of(server), "default"}, settings);
    wait(Seconds(1));
    EXPECT_EQ(pod_states(), "");
  }
}

TEST_F(Charges, ARunningPodThatShedsItsMarksStaysCharged) {
  start_jobs();
  const auto pod = must(submit(example("pod")[0]));
  const auto before = charged();
  EXPECT_EQ(edit(pod, "metadata: {labels: null}")->code(), 422);
  must(edit(pod, without_marks));
  restart_controllers();
  EXPECT_NE(before, "0");
  EXPECT_EQ(charged(), before);
}

TEST_F(Charges, ASecondWorkloadOfAJobOrAPodIsDeleted) {
  start_jobs();
  job_of("once", 1);
  must(submit(example("pod")[0]));
  const auto before = all<Workload>();
  for (const auto& workload : before) {
    auto copy = database->find({Workload::kind, workload->metadata.key()})->document();
    copy["metadata"]["name"] = "a-" + workload->metadata.name;
    for (const auto* field : {"uid", "resourceVersion", "managedFields"}) copy["metadata"].erase(field);
    must(submit(copy));
  }
  EXPECT_EQ(all<Workload>(), before);
  EXPECT_EQ(running(), "once");
}

TEST_F(Charges, AnEvictedGroupAsksForQuotaOnlyOnceItsPodsAreReplaced) {
  start_jobs();
  const auto group = example("pod-group");
  submit_all(group);
  stop_queue("HoldAndDrain");
  stop_queue("None");
  const auto condition = [&] {
    return state_of(get<Workload>("sample")->status.conditions, names::waiting_for_replacement_pods);
  };
  for (const auto& pod : group) {
    EXPECT_EQ(condition(), "True ClusterQueueStopped");
    EXPECT_EQ(charged(), "0");
    must(submit(merged(pod, "metadata: {name: new-" + key_in(pod).name + "}")));
  }
  EXPECT_EQ(condition(), "False PodsReady");
  EXPECT_EQ(charged(), "3");
}

}  // namespace
}  // namespace oncue::test
