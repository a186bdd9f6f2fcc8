// A job that holds quota and runs as it should is not stopped, and one that can run is started.
#include "tests/support/jobs_test.hpp"

namespace oncue::test {
namespace {

class HealthyWork : public JobsTest {
 public:
  void start_counting() {
    start_jobs();
    started = database->version();
  }

  /// How often the job's `spec.suspend` has become true since it was created.
  int suspensions(const Json& job) const {
    int count = 0;
    const auto history = database->history(*database->kind_named(text_of(job["kind"])), started);
    for (const auto& revision : history.value()) {
      if (revision.before && at_path(revision.before->document(), "spec.suspend") == false &&
          at_path(revision.after->document(), "spec.suspend") == true)
        ++count;
    }
    return count;
  }

  static Json workers_in(const Json& cluster) { return cluster["spec"]["workerGroupSpecs"][0]["template"]; }
  Json workers_of(const Json& cluster) const { return workers_in(stored(cluster)); }

  bool evicted_within_an_hour(const std::string& job) {
    wait(std::chrono::hours(1));
    return workload_of(job)->status.eviction_count() > 0;
  }

  Version started{};
};

TEST_F(HealthyWork, ApplyingAManifestAgainIsMendedWithoutAStop) {
  start_counting();
  const auto cluster = example("raycluster")[0];
  must(submit(cluster));
  const auto admitted = workers_of(cluster);
  must(edit(cluster, to_text(cluster)));
  EXPECT_EQ(suspensions(cluster), 0);
  EXPECT_EQ(workers_of(cluster), admitted);
  EXPECT_EQ(at_path(admitted, "spec.nodeSelector.pool"), "spot");
}

TEST_F(HealthyWork, AnApplyThatSaysSuspendDoesNotStopAJobButAPatchDoes) {
  start_counting();
  const auto cluster = merged(example("raycluster")[0], "spec: {suspend: true}");
  must(submit(cluster));
  must(edit(cluster, to_text(cluster), "?fieldManager=kubectl-client-side-apply"));
  must(done(client->call({"PATCH",
                          "/apis/ray.io/v1/namespaces/default/rayclusters/sample?fieldManager=flux&force=true",
                          to_text(cluster), "application/apply-patch+yaml"})));
  EXPECT_EQ(suspensions(cluster), 0);
  must(edit(cluster, "spec: {suspend: true}", "?fieldManager=kubectl-patch"));
  EXPECT_EQ(suspensions(cluster), 1);
}

TEST_F(HealthyWork, TheSameManifestLeavesWhatAdmissionDidToAJob) {
  start_counting();
  const auto job = job_of(
      "part", 8, R"({spec: {suspend: true, template: {spec: {tolerations: [{key: own, operator: Exists}]}}},
      metadata: {annotations: {kueue.x-k8s.io/job-min-parallelism: '2', kubectl.kubernetes.io/last-applied-configuration: same}}})");
  const auto admitted = stored(job)["spec"];
  ASSERT_EQ(admitted["parallelism"], 4);
  must(edit(job, to_text({{"spec", job["spec"]}}), "?fieldManager=kubectl-client-side-apply"));
  EXPECT_EQ(stored(job)["spec"], admitted);
  EXPECT_EQ(suspensions(job), 0);
}

TEST_F(HealthyWork, AManifestThatKubectlRecordedDoesNotHideAnotherToolsEdit) {
  start_counting();
  const auto job =
      job_of("old", 2, "metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: same}}");
  const auto admitted = stored(job)["spec"];
  auto pods = admitted["template"];
  pods["spec"]["containers"][0]["image"] = "newer";
  const auto answer = done(edit(job, to_text({{"spec", {{"template", pods}}}}), "?fieldManager=helm"));
  EXPECT_THAT(answer->message(), testing::HasSubstr("field is immutable"));
  EXPECT_EQ(stored(job)["spec"], admitted);
}

TEST_F(HealthyWork, AJobThatIsMovedToAMissingPriorityClassRunsOnAndIsToldSo) {
  start_counting();
  create("WorkloadPriorityClass", "high", yaml("value: 100"));
  const auto job = job_of("typo", 2, "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}");
  must(edit(job, "metadata: {labels: {kueue.x-k8s.io/priority-class: hihg}}"));
  wait(Seconds(5));
  std::vector<std::string> messages;
  for (const auto& event : all<Event>()) messages.push_back(event->message);
  EXPECT_THAT(messages, testing::Contains("Waiting for WorkloadPriorityClass hihg to exist"));
  EXPECT_EQ(running(), "typo");
}

TEST_F(HealthyWork, NobodyIsPreemptedForQuotaThatDeletedOrResizedWorkIsGivingUp) {
  start_jobs();
  patch("ClusterQueue", "main", "spec: {preemption: {withinClusterQueue: LowerPriority}}");
  create("WorkloadPriorityClass", "high", yaml("value: 100"));
  job_of("healthy", 2);
  const std::string high = "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}";
  const auto expect_to_wait_for = [&](const std::string& pod) {
    const auto urgent = job_of("urgent", 2, high);
    EXPECT_EQ(running(), "healthy") << pod;
    end_pod(pod);
    EXPECT_EQ(running(), "healthy urgent") << pod;
    erase(urgent);
    wait(Seconds(5));
  };
  const auto deleted = job_of("deleted", 2, high);
  pod_of(deleted, "of-deleted");
  erase(deleted);
  expect_to_wait_for("of-deleted");

  const auto lone = create(
      "Pod", "lone",
      merged(merged(pod_template("{cpu: 2}"), high),
             "metadata: {labels: {kueue.x-k8s.io/queue-name: main}, finalizers: [example.com/kubelet]}"));
  patch("Pod", "lone", "status: {phase: Running}", "/status");
  erase(lone);
  expect_to_wait_for("lone");

  const auto resized = job_of("resized", 2, merged(yaml(high), "spec: {completions: 9}").dump());
  const auto pod = pod_of(resized, "of-resized");
  must(edit(resized, "spec: {parallelism: 9}"));
  erase(pod);
  expect_to_wait_for("of-resized");
  EXPECT_EQ(workload_of("healthy")->status.eviction_count(), 0);
}

TEST_F(HealthyWork, AKindThatPrunesTheMarksStartsOnceAndIsRestoredWhenItStops) {
  start_counting();
  patch("CustomResourceDefinition", "rayclusters.ray.io",
        R"(spec: {versions: [{name: v1, storage: true, schema: {
    openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {suspend: {type: boolean},
      headGroupSpec: &group {type: object, properties: {groupName: {type: string}, replicas: {type: integer},
        template: {type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}},
      workerGroupSpecs: {type: array, items: *group}}}}}}}]})");
  const auto cluster = example("raycluster")[0];
  const auto original = workers_in(must(submit(cluster)));
  const auto uid = all<Workload>().at(0)->metadata.uid;
  ASSERT_FALSE(workers_of(cluster).contains("metadata"));
  EXPECT_FALSE(is_suspended(cluster));
  wait(std::chrono::minutes(10));
  EXPECT_EQ(suspensions(cluster), 0);
  stop_queue("HoldAndDrain");
  EXPECT_EQ(workers_of(cluster), original);
  EXPECT_EQ(all<Workload>().at(0)->metadata.uid, uid);
}

TEST_F(HealthyWork, APodWithoutTheMarksIsFoundByItsOwner) {
  start_jobs("integrations: {frameworks: [batch/job]}");
  pod_of(job_of("train", 1), "pod");
  patch("Pod", "pod", "metadata: {annotations: null, labels: null}");
  stop_queue("HoldAndDrain");
  EXPECT_EQ(charged(), "1");
  end_pod("pod");
  EXPECT_EQ(charged(), "0");
}

TEST_F(HealthyWork, AnEditThatLeavesTheFootprintAloneDoesNotStopAJob) {
  start_counting();
  const auto cluster = must(submit(example("raycluster")[0]));
  must(edit(cluster, R"(spec: {headGroupSpec: {template: {spec: {containers: [
      {name: main, image: newer, resources: {limits: {cpu: 1}}}, {name: logs, image: busybox}]}}}})"));
  patch("ResourceFlavor", all<Workload>().at(0)->status.admission->pod_set_assignments.at(0).flavors.at("cpu"),
        "spec: {nodeLabels: {pool: renamed}}");
  must(edit(cluster, "metadata: {annotations: {looked: again}}"));
  EXPECT_EQ(suspensions(cluster), 0);
}

TEST_F(HealthyWork, ARunningJobThatIsAimedAtOtherNodesIsStopped) {
  start_jobs();
  auto cluster = example("raycluster")[0];
  must(submit(cluster));
  cluster["spec"]["workerGroupSpecs"][0]["template"]["spec"]["nodeSelector"] = {{"pool", "reserved"}};
  must(edit(cluster, to_text(cluster)));
  EXPECT_TRUE(is_suspended(cluster));
  EXPECT_EQ(at_path(workers_of(cluster), "spec.nodeSelector.pool"), "reserved");
}

TEST_F(HealthyWork, TheReadinessTimeoutDoesNotWaitForPodsThatWillNeverCome) {
  start_jobs();
  const auto* indexed = "spec: {completionMode: Indexed, backoffLimitPerIndex: 0}";
  for (const auto& [spec, status, evicted] : {
           std::tuple{indexed, "{active: 3, ready: 3, failedIndexes: '0'}", false},
           {indexed, "{active: 3, ready: 2, failedIndexes: '0'}", true},
           {"spec: {completions: null}", "{active: 2, ready: 2, succeeded: 1}", false},
           {"{}", "{conditions: [{type: FailureTarget, status: 'True'}]}", false},
       }) {
    const auto job = job_of("sweep", 4, spec);
    patch("Job", "sweep", std::string("status: ") + status, "/status");
    EXPECT_EQ(evicted_within_an_hour("sweep"), evicted) << status;
    erase(job);
  }
}

TEST_F(HealthyWork, AnEvictedJobFollowsItsQueueLabelAndKeepsItsWorkload) {
  start_jobs();
  create_queue("other", cpu_queue(4));
  const auto job = job_of("moves", 1);
  const auto uid = workload_of("moves")->metadata.uid;
  patch("Job", "moves", "status: {active: 1}", "/status");
  stop_queue("HoldAndDrain");
  must(edit(job, "metadata: {labels: {kueue.x-k8s.io/queue-name: other}}"));
  patch("Job", "moves", "status: {active: 0}", "/status");
  EXPECT_EQ(running(), "moves");
  EXPECT_EQ(workload_of("moves")->status.admission->cluster_queue, "other");
  EXPECT_EQ(workload_of("moves")->metadata.uid, uid);
}

TEST_F(HealthyWork, ATolerationIsNotAddedTwice) {
  start_jobs();
  create_queue("other", cpu_queue(4));
  patch("ResourceFlavor", "standard", "spec: {tolerations: [{key: gpu, operator: Equal, value: big}]}");
  create("Job", "once",
         cpu_job("other", 1, "spec: {template: {spec: {tolerations: [{key: gpu, value: big}]}}}"));
  EXPECT_EQ(running(), "once");
  EXPECT_EQ(get<Job>("once")->spec.template_.spec.tolerations.size(), 1);
}

TEST_F(HealthyWork, APrebuiltWorkloadWaitsForItsGroupWhichALimitRangeMayGiveDefaults) {
  start_jobs();
  create("LimitRange", "usual", yaml("spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}"));
  auto body =
      merged(cpu_workload("main", 1), "metadata: {annotations: {kueue.x-k8s.io/is-group-workload: 'true'}}");
  body["spec"]["podSets"][0]["template"] = pod_template("{}");
  create("Workload", "built", body);
  wait(Seconds(10));
  create("Pod", "member", merged(pod_template("{cpu: 1}"), R"(metadata: {
      labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: built,
               kueue.x-k8s.io/prebuilt-workload-name: built},
      annotations: {kueue.x-k8s.io/pod-group-total-count: '1', kueue.x-k8s.io/role-hash: main}})"));
  EXPECT_EQ(pod_states(), "member=Pending");
}

}  // namespace
}  // namespace oncue::test
