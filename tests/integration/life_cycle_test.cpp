#include "tests/simulation/simulation.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using testing::HasSubstr;

class LifeCycle : public PlaneTest {
 public:
  Configuration& configuration = environment.configuration;

  void start(const std::string& queue_spec = "preemption: {withinClusterQueue: LowerPriority}") {
    start_plane();
    create_queue("main", cpu_queue(4, queue_spec));
    create("WorkloadPriorityClass", "low", yaml("value: 1"));
    create("WorkloadPriorityClass", "high", yaml("value: 100"));
  }

  void submit(const std::string& name, int cores, const std::string& labels = "{}",
              const std::string& annotations = "{}") {
    create("Job", name,
           cpu_job("main", cores, "metadata: {labels: " + labels + ", annotations: " + annotations + "}"));
  }
};

constexpr auto high = "{kueue.x-k8s.io/priority-class: high}";

TEST(Simulation, ASeedGivesTheSameTraceTwice) {
  const auto trace = simulate(7).trace;
  EXPECT_THAT(trace, HasSubstr("CreatedWorkload"));
  EXPECT_EQ(simulate(7).trace, trace);
  EXPECT_NE(simulate(8).trace, trace);
}

TEST_F(LifeCycle, AQueueStopsCountingWorkThatWentWhileItsLocalQueueWasStopped) {
  start();
  submit("large", 5);
  wait(Seconds(1));
  patch("LocalQueue", "main", "spec: {stopPolicy: Hold}");
  must(client->remove("Job", "large"));
  patch("LocalQueue", "main", "spec: {stopPolicy: None}");
  wait(Seconds(1));
  EXPECT_EQ(get<ClusterQueue>("main")->status.pending_workloads, 0);
}

TEST_F(LifeCycle, AQueueDoesNotCountTheWorkOfAStoppedLocalQueue) {
  start();
  submit("large", 5);
  wait(Seconds(1));
  submit("larger", 6);
  wait(Duration(20));
  ASSERT_EQ(get<ClusterQueue>("main")->status.pending_workloads, 2);
  patch("LocalQueue", "main", "spec: {stopPolicy: Hold}");
  wait(Seconds(1));
  EXPECT_EQ(get<ClusterQueue>("main")->status.pending_workloads, 0);
}

TEST_F(LifeCycle, WhatAPreemptorLeavesOverWaitsForItsLastVictim) {
  start("{cohortName: all, preemption: {withinClusterQueue: LowerPriority}}");
  create_queue("other", cpu_queue(0, "cohortName: all"));
  submit("quick", 2);
  submit("slow", 2, "{}", "{play.oncue/stop-time: 1m}");
  create("Job", "borrower", cpu_job("other", 1));
  submit("urgent", 3, high);
  EXPECT_EQ(running(), "");
  wait(minutes(1));
  EXPECT_EQ(running(), "borrower urgent");
}

TEST_F(LifeCycle, ARestartInTheMiddleOfAPreemptionChangesNothing) {
  start();
  submit("quick", 2);
  submit("slow", 2, "{}", "{play.oncue/stop-time: 1m}");
  submit("urgent", 4, high);
  EXPECT_THAT(message_of(workload_of("slow")->status.conditions, names::preempted), HasSubstr("job-urgent-"));
  restart_controllers();
  EXPECT_EQ(running(), "");
  wait(minutes(1));
  EXPECT_EQ(running(), "urgent");
  EXPECT_EQ(workload_of("quick")->status.eviction_count() + workload_of("slow")->status.eviction_count(), 2);
}

TEST_F(LifeCycle, ANewValueOfAClassReachesItsWorkloads) {
  start();
  submit("first", 4, high);
  submit("second", 4, "{kueue.x-k8s.io/priority-class: low}");
  patch("WorkloadPriorityClass", "low", "value: 200");
  EXPECT_EQ(running(), "second");
}

TEST_F(LifeCycle, TheTimeLimitCountsAcrossEvictionsAndRestarts) {
  start();
  submit("limited", 4, "{kueue.x-k8s.io/max-exec-time-seconds: '100'}");
  wait(Seconds(60));
  submit("urgent", 4, high, "{play.oncue/run-time: 1h}");
  wait(hours(1));
  restart_controllers();
  wait(Seconds(38));
  EXPECT_EQ(running(), "limited");
  wait(Seconds(1));
  EXPECT_EQ(state_of(workload_of("limited")->status.conditions, names::evicted),
            "True DeactivatedDueToMaximumExecutionTimeExceeded");

  patch("Workload", workload_of("limited")->metadata.name, "spec: {active: true}");
  wait(Seconds(99));
  EXPECT_EQ(running(), "limited") << "it has a fresh allowance";
}

TEST_F(LifeCycle, ABackoffSurvivesARestart) {
  start();
  submit("stuck", 4, "{}", "{play.oncue/start-time: 100h}");
  wait(minutes(30));
  restart_controllers();
  EXPECT_THAT(why_waiting("stuck"), HasSubstr("Backing off until 2026-01-01T00:31:00Z"));
  wait(Seconds(59));
  EXPECT_EQ(running(), "stuck");
}

TEST_F(LifeCycle, BlockAdmissionLetsOneStartAtATime) {
  configuration.wait_for_pods_ready->block_admission = true;
  start();
  submit("first", 1, "{}", "{play.oncue/start-time: 10s}");
  submit("second", 1);
  EXPECT_THAT(why_waiting("second"), HasSubstr("PodsReady"));
  wait(Seconds(10));
  EXPECT_EQ(running(), "first second");
}

TEST_F(LifeCycle, RetentionDeletesFinishedWorkloadsAndJobsThatOncueDeactivated) {
  configuration.object_retention_policies.workloads = {hours(1), hours(2)};
  start();
  submit("done", 1, "{}", "{play.oncue/run-time: 1s}");
  submit("overdue", 1, "{kueue.x-k8s.io/max-exec-time-seconds: '1'}");
  submit("paused", 1);
  patch("Workload", workload_of("paused")->metadata.name, "spec: {active: false}");
  wait(hours(1));
  EXPECT_TRUE(workload_of("done"));
  wait(Seconds(1));
  EXPECT_TRUE(!workload_of("done") && get<Job>("overdue"));
  wait(hours(1));
  EXPECT_TRUE(!get<Job>("overdue") && get<Job>("paused"));
}

TEST_F(LifeCycle, AnOrphanedWorkloadFinishesAndFreesItsQuotaOnceItsPodsHaveGone) {
  start();
  submit("first", 4);
  submit("second", 4);
  const auto orphan = workload_of("first")->metadata.name;
  must(client->remove("Job", "first", "Orphan"));
  EXPECT_EQ(running(), "");
  for (const auto& pod : all<Pod>()) must(client->remove("Pod", pod->metadata.name));
  EXPECT_EQ(state_of(get<Workload>(orphan)->status.conditions, names::finished), "True OwnerNotFound");
  EXPECT_EQ(running(), "second");
}

TEST_F(LifeCycle, WhatIsInUseLingersUntilItIsNot) {
  start();
  submit("last", 1, "{}", "{play.oncue/run-time: 10s}");
  must(client->remove("ResourceFlavor", "standard"));
  must(client->remove("ClusterQueue", "main"));
  wait(Seconds(9));
  EXPECT_TRUE(get<ClusterQueue>("main") && get<ResourceFlavor>("standard"));
  wait(Seconds(2));
  EXPECT_FALSE(get<ClusterQueue>("main") || get<ResourceFlavor>("standard"));
}

TEST_F(LifeCycle, TheConfigurationSaysWhichJobsAreManaged) {
  configuration.manage_jobs_without_queue_name = true;
  configuration.managed_jobs_namespace_selector = LabelSelector::parse("!exempt");
  configuration.integrations.label_keys_to_copy = {"team"};
  start();
  submit("nameless", 1, "{kueue.x-k8s.io/queue-name: null, team: blue}");
  EXPECT_THAT(why_waiting("nameless"), HasSubstr("names no LocalQueue"));
  EXPECT_EQ(workload_of("nameless")->metadata.labels.at("team"), "blue");

  create("LocalQueue", "default", leading_to("main"));
  submit("defaulted", 1, "{kueue.x-k8s.io/queue-name: null}");
  EXPECT_EQ(workload_of("defaulted")->spec.queue_name, "default");

  patch("Namespace", "default", "metadata: {labels: {exempt: 'true'}}");
  submit("exempt", 99);
  EXPECT_EQ(running(), "defaulted exempt");
}

TEST_F(LifeCycle, AGateHoldsAJobUntilItIsRemoved) {
  start();
  submit("gated", 1, "{}", "{kueue.x-k8s.io/admission-gated-by: example.com/approver}");
  EXPECT_EQ(why_waiting("gated"), "Admission is gated by: example.com/approver");
  patch("Job", "gated", "metadata: {annotations: null}");
  EXPECT_EQ(running(), "gated");
}

TEST_F(LifeCycle, AJobWaitsForItsPrebuiltWorkloadAndAdoptsIt) {
  start();
  submit("job", 2, "{kueue.x-k8s.io/prebuilt-workload-name: made}");
  EXPECT_EQ(running(), "");
  create("Workload", "made", cpu_workload("main", 2));
  EXPECT_EQ(running(), "job");
  EXPECT_EQ(get<Workload>("made")->metadata.controller()->name, "job");
}

TEST_F(LifeCycle, AWaitingJobCanBeResizedOrMoved) {
  start();
  create_queue("wide", cpu_queue(16));
  for (const auto* name : {"moved", "resized"})
    create("Job", name, cpu_job("main", 1, "spec: {parallelism: 8, completions: 8}"));
  patch("Job", "resized", "spec: {parallelism: 4}");
  patch("Job", "moved", "metadata: {labels: {kueue.x-k8s.io/queue-name: wide}}");
  EXPECT_EQ(running(), "moved resized");
  EXPECT_THAT(
      done(client->patch("Workload", workload_of("moved")->metadata.name, cpu_workload("wide", 2)))->message(),
      HasSubstr("spec.podSets"));
}

TEST_F(LifeCycle, PartialAdmissionShrinksCompletionsTooAndEvictionRestoresThem) {
  start();
  create("Job", "elastic", cpu_job("main", 1, R"({
    metadata: {annotations: {kueue.x-k8s.io/job-min-parallelism: "2", kueue.x-k8s.io/job-completions-equal-parallelism: "true"}},
    spec: {parallelism: 9, completions: 9, completionMode: Indexed}})"));
  EXPECT_EQ(get<Job>("elastic")->spec.completions, 4);
  submit("urgent", 4, high);
  EXPECT_EQ(get<Job>("elastic")->spec.completions, 9);
}

TEST_F(LifeCycle, TheOwnerOfAnotherKindEndsAnEvictionByApply) {
  start();
  create("Workload", "foreign", cpu_workload("main", 4));
  submit("urgent", 4, high);
  EXPECT_EQ(running(), "");
  auto conditions = must(client->call({"GET", Client::path("Workload", "foreign")}))["status"]["conditions"];
  conditions[0]["status"] = "False";
  ASSERT_EQ(conditions[0]["type"], "QuotaReserved");
  must(client->apply(document("Workload", "foreign", {{"status", {{"conditions", conditions}}}}),
                     "/status?fieldManager=kueue-admission&force=true"));
  EXPECT_EQ(running(), "urgent");
  EXPECT_FALSE(get<Workload>("foreign")->status.admission);
}

TEST_F(LifeCycle, ACycleOfCohortsIsNamedAndHarmsNoOtherQueue) {
  start("cohortName: a");
  create("Cohort", "a", yaml("spec: {parentName: b}"));
  create("Cohort", "b", yaml("spec: {parentName: a}"));
  create_queue("apart", cpu_queue(1));
  submit("caught", 1);
  create("Job", "free", cpu_job("apart", 1));
  EXPECT_THAT(why_waiting("caught"), HasSubstr("a -> b -> a"));
  EXPECT_EQ(running(), "free");
}

TEST_F(LifeCycle, AfterOneTeamHasUsedTheQueueForAnHourTheIdleTeamGoesFirst) {
  configuration.admission_fair_sharing = {.usage_half_life_time = minutes(30)};
  start("admissionScope: {admissionMode: UsageBasedAdmissionFairSharing}");
  create("LocalQueue", "idle", leading_to("main"));
  submit("busy-first", 4, "{}", "{play.oncue/run-time: 1h}");
  submit("busy-second", 4, high);
  wait(minutes(58));
  create("Job", "idle-first", cpu_job("idle", 4));
  restart_controllers();
  wait(minutes(2));
  EXPECT_EQ(running(), "idle-first");
  // Two half-lives at four cores, and what is left of the entry penalty.
  const auto consumed = get<LocalQueue>("main")
                            ->status.fair_sharing.value()
                            .admission_fair_sharing_status.value()
                            .consumed_resources;
  EXPECT_NEAR(consumed.at("cpu").approximate(), 3 + 4 * (1 - std::exp2(-5.0 / 30)) / 4, 0.001);
}

TEST_F(LifeCycle, TheEntryPenaltyMakesTeamsTakeTurnsBetweenSamples) {
  configuration.admission_fair_sharing = {.usage_half_life_time = minutes(30)};
  start("{stopPolicy: Hold, admissionScope: {admissionMode: UsageBasedAdmissionFairSharing}}");
  create("LocalQueue", "second", leading_to("main"));
  for (const auto* name : {"a1", "a2"}) submit(name, 2);
  for (const auto* name : {"b1", "b2"}) create("Job", name, cpu_job("second", 2));
  patch("ClusterQueue", "main", "spec: {stopPolicy: None}");
  EXPECT_EQ(running(), "a1 b1");
}

}  // namespace
}  // namespace oncue::test
