#include "core/explain/listings_json.hpp"
#include "core/explain/unqueued.hpp"
#include "tests/support/explaining.hpp"

namespace oncue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class PlainAnswers : public Explaining {
 public:
  static constexpr auto an_hour = "metadata: {labels: {kueue.x-k8s.io/max-exec-time-seconds: '3600'}}";
  static constexpr auto high = "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}";

  void set_quota(int cores) {
    must(client->patch("ClusterQueue", "main",
                       {{"spec", {{"resourceGroups", cpu_queue(cores)["spec"]["resourceGroups"]}}}}));
    wait(Seconds(1));
  }

  void submit_pair() {
    create("Job", "pair", gang_job("main", 2, 4, "{required-topology: rack}"));
    wait(Seconds(1));
  }

  void fail_node(const std::string& name) {
    patch("Node", name,
          fmt::format("status: {{conditions: [{{type: Ready, status: Unknown, lastTransitionTime: '{}'}}]}}",
                      format_time(system.now())),
          "/status");
    wait(Seconds(1));
  }
};

TEST_F(PlainAnswers, AfterAQuotaWasLoweredTheFiguresAddUp) {
  start_plane();
  create_queue("main", cpu_queue(160));
  submit("large", "main", 160);
  submit("next", "main", 32);
  set_quota(40);
  EXPECT_EQ(summary_on("next").why,
            "it needs 32 cpu in flavor standard, where ClusterQueue main is already 120 over its limit");
  EXPECT_THAT(words_on("next"), AllOf(HasSubstr("exceeds that by 120. So 152 must be given back first"),
                                      Not(HasSubstr("short"))));
  set_quota(8);
  EXPECT_THAT(words_on("next"), AllOf(HasSubstr("the queue could have only 8"), Not(HasSubstr("152"))));
}

TEST_F(PlainAnswers, FewerPodsAreAdvisedOnlyWhereTheyNeedNotRunTogether) {
  start_plane();
  create_queue("main", cpu_queue(4));
  submit("first", "main", 3);
  create("Job", "gang", gang_job("main", 4, 1));
  submit("sweep", "main", 1, "spec: {parallelism: 4, completions: 40}");
  EXPECT_THAT(words_on("gang"), Not(HasSubstr("parallelism")));
  EXPECT_THAT(words_on("sweep"), HasSubstr("lower its parallelism from 4 to 1"));
}

TEST_F(PlainAnswers, NoQuotaIsAdvisedForAWholeLineNorBeyondTheNodes) {
  start_plane();
  create_queue("main", cpu_queue(8));
  for (int index = 0; index < 6; ++index) submit(fmt::format("job{}", index), "main", 8);
  EXPECT_THAT(words_on("job1"), HasSubstr("from 8 to 16"));
  EXPECT_THAT(words_on("job5"), AllOf(HasSubstr("4 jobs are ahead of it"), Not(HasSubstr("nominalQuota"))));
  create("Node", "only", node_in("a", "only", 12));
  EXPECT_THAT(words_on("job1"), Not(HasSubstr("nominalQuota")));
}

TEST_F(PlainAnswers, APodThatNoNodeCanHoldIsToldSo) {
  start_plane();
  create_rack({"a1", "a2"}, 8);
  create_queue("main", cpu_queue(100));
  submit("wide", "main", 16);
  EXPECT_THAT(summary_on("wide").why,
              HasSubstr("one pod asks for 16 cpu, and the largest Node of flavor standard has 8"));
  EXPECT_EQ(summary_on("wide").when, "never, as things are");
}

TEST_F(PlainAnswers, NodesThatAreOutOfServiceAreTheCauseAndTheRemedy) {
  start_plane();
  create_rack({"a1", "a2", "a3"}, 4);
  create_queue("main", cpu_queue(100));
  patch("Node", "a2", "spec: {unschedulable: true, taints: [{key: example.com/repair, effect: NoSchedule}]}");
  fail_node("a3");
  submit_pair();
  EXPECT_EQ(prognosis_of(explanation_of("pair"), system.now()), Prognosis::Waits);
  EXPECT_EQ(summary_on("pair").why, "it cannot fit while Node a2 is cordoned and tainted example.com/repair");
  EXPECT_THAT(
      words_on("pair"),
      HasSubstr("The least change: remove the taint example.com/repair from Node a2, and uncordon Node a2"));
  must(client->remove("Node", "a2"));
  wait(Seconds(1));
  EXPECT_EQ(summary_on("pair").why, "it cannot fit while Node a3 is not Ready");
}

TEST_F(PlainAnswers, ATaintOnNodesThatAreInServiceIsForTheJobToTolerate) {
  start_plane();
  create_rack({"a1", "a2"}, 4);
  create_queue("main", cpu_queue(100));
  for (const auto* name : {"a1", "a2"})
    patch("Node", name, "spec: {taints: [{key: a.io/gpu, effect: NoSchedule}]}");
  submit("one", "main", 1);
  EXPECT_THAT(words_on("one"),
              AllOf(HasSubstr("Why: Nodes a1 and a2 are tainted a.io/gpu"), Not(HasSubstr("remove")),
                    HasSubstr("give its pods a toleration for the taint a.io/gpu")));
  auto rows = list_jobs(view(), {}, {});
  forecast_starts(view(), rows, system.now());
  const auto row = as_json(rows, Naming(view())).at(0);
  EXPECT_EQ(std::pair(row["reason"], row["neverFits"]), std::pair(Json("Nodes"), Json(true)));
}

TEST_F(PlainAnswers, TheSmallestJobThatIsEnoughIsTheOneToEnd) {
  start_plane();
  create_queue("main", cpu_queue(7));
  for (const int cores : {4, 2, 1}) submit(fmt::format("holds-{}", cores), "main", cores);
  submit("next", "main", 2);
  EXPECT_THAT(words_on("next"), HasSubstr("end Job default/holds-2\n"));
}

TEST_F(PlainAnswers, AForecastPassesTheChecksOfAnyController) {
  start_plane();
  create("AdmissionCheck", "approve", yaml("spec: {controllerName: example.com/approve}"));
  patch("AdmissionCheck", "approve",
        "status: {conditions: [{type: Active, status: 'True', reason: Up, message: up, lastTransitionTime: "
        "'2026-01-01T00:00:00Z'}]}",
        "/status");
  create_queue("main", cpu_queue(1, "admissionChecksStrategy: {admissionChecks: [{name: approve}]}"));
  for (const auto* name : {"first", "second"}) submit(name, "main", 1, an_hour);
  EXPECT_EQ(explanation_of("second").forecast.value().start, system.now() + Seconds(3600));
  EXPECT_THAT(summary_on("second").when, HasSubstr("starts once admission check approve has passed"));
}

TEST_F(PlainAnswers, AJobThatCannotGetAWorkloadYetIsListedAndToldWhy) {
  environment.configuration.integrations.frameworks = {"batch/job", "pod"};
  start_plane();
  create_queue("main", cpu_queue(1));
  create("WorkloadPriorityClass", "high", yaml("value: 9"));
  submit("typo", "main", 1, "metadata: {labels: {kueue.x-k8s.io/priority-class: hihg}}");
  create(
      "Pod", "lone",
      merged(pod_template("{cpu: 1}"), R"(metadata: {annotations: {kueue.x-k8s.io/pod-group-total-count: '3'},
      labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: trio}})"));
  wait(Seconds(1));
  EXPECT_THAT(why_unqueued(view(), "job", {"default", "typo"}).value().why, HasSubstr("did you mean high?"));
  EXPECT_EQ(why_unqueued(view(), "pod", {"default", "lone"}).value().why,
            "its Pod group trio has only 1 of its 3 Pods");
  EXPECT_EQ(list_jobs(view(), {}, {.phases = parse_phases("waiting")}).size(), 2);
  EXPECT_THAT(list_jobs(view(), {}, {.phases = parse_phases("running")}), testing::IsEmpty());
}

TEST_F(PlainAnswers, PodsThatOncueDidNotPlaceAreNotTakenForNever) {
  start_plane();
  create_rack({"a1", "a2"}, 4);
  create_queue("main", cpu_queue(100));
  auto pod = pod_template("{cpu: 1}");
  pod["spec"]["nodeName"] = "a1";
  create("Pod", "squatter", pod);
  submit_pair();
  EXPECT_EQ(explanation_of("pair").never_fits, "");
  EXPECT_THAT(summary_on("pair").why, HasSubstr("Pods that oncue did not place"));
}

TEST_F(PlainAnswers, ARunningJobIsToldOfADeadNodeAndOfItsEviction) {
  environment.configuration.wait_for_pods_ready = {.timeout = Seconds(600), .recovery_timeout = Seconds(300)};
  start_plane();
  create_rack({"a1", "a2"}, 4);
  create_queue("main", cpu_queue(100));
  submit_pair();
  EXPECT_EQ(summary_on("pair").what, "Job default/pair is running");
  const auto failed_at = system.now();
  wait(Seconds(1));
  auto seen = view();
  auto dead = *get<Node>("a2");
  set_condition(dead.status.conditions, "Ready", {false}, failed_at, 1);
  seen.observe({share(dead)});
  auto unready = *workload_of("pair");
  set_condition(unready.status.conditions, names::pods_ready, {false, "WaitForRecovery"}, failed_at, 1);
  seen.observe({share(unready)});
  const auto summary =
      summary_of(explain(seen, unready.metadata.key(), system.now()), Naming(seen), system.now());
  EXPECT_EQ(summary.what, "Job default/pair is admitted, but not all its pods are ready any more");
  EXPECT_EQ(summary.why, "its Node a2 is not Ready, since " + format_time(failed_at) + ", 1s ago");
  EXPECT_THAT(summary.when, HasSubstr("it will be evicted at " + format_time(failed_at + Seconds(300))));
}

TEST_F(PlainAnswers, TheEndOfABackoffIsNotGivenAsTheTimeOfTheEviction) {
  environment.configuration.wait_for_pods_ready = {.timeout = Seconds(100)};
  start_plane();
  create_queue("main", cpu_queue(1));
  const auto evicted_at = system.now() + Seconds(100);
  submit("slow", "main", 1, "metadata: {annotations: {play.oncue/start-time: 1h}}");
  EXPECT_THAT(summary_on("slow").when, HasSubstr("it will be evicted at " + format_time(evicted_at)));
  wait(Seconds(110));
  EXPECT_THAT(summary_on("slow").why, HasSubstr("it backs off after its eviction"));
  EXPECT_THAT(summary_on("slow").when, HasSubstr("expected at"));
  EXPECT_EQ(queues_summary(view(), {})["tree"][0]["backingOff"], 1);
  wait(Seconds(70));
  ASSERT_EQ(running(), "slow");
  EXPECT_THAT(words_on("slow"),
              AllOf(HasSubstr("It gave its quota back at " + format_time(evicted_at)), Not(HasSubstr("At: "))));
}

TEST_F(PlainAnswers, TheHistoryThatAWorkloadShowsHasEachPreemptorAtItsOwnTime) {
  start_plane();
  create_queue("main", cpu_queue(1, "preemption: {withinClusterQueue: LowerPriority}"));
  create("WorkloadPriorityClass", "high", yaml("value: 9"));
  submit("victim", "main", 1);
  Time last;
  for (const auto* name : {"one", "two"}) {
    wait(Seconds(100));
    last = system.now();
    submit(name, "main", 1, high);
    must(client->remove("Job", name));
  }
  wait(Seconds(100));
  std::vector<Time> naming_the_second;
  for (const auto& [time, notice] : History().of(*workload_of("victim"))) {
    if (notice.message.find("job-two-") != std::string::npos) naming_the_second.push_back(time);
  }
  EXPECT_THAT(naming_the_second, ElementsAre(last));
}

TEST_F(PlainAnswers, AViewerSeesOtherJobsOnlyAsTheirTeams) {
  start_plane();
  create_queue("main",
               merged(cpu_queue(2, "cohortName: lab"), "metadata: {annotations: {oncue/backfill: Easy}}"));
  create_queue("other", cpu_queue(2, "cohortName: lab"));
  for (const auto* name : {"secret-a", "secret-b"}) submit(name, "other", 2, an_hour);
  submit("mine", "main", 2);
  const Viewer tenant{{{"elsewhere"}}};
  EXPECT_THAT(words_on("mine"), HasSubstr("by 2 jobs: Job default/secret-a (2) and Job default/secret-b (2)"));
  EXPECT_THAT(words_on("mine", tenant),
              AllOf(HasSubstr("4 is held in other by 2 jobs\n"), HasSubstr("end a job in ClusterQueue other"),
                    HasSubstr("promised by")));
  const auto seen = view();
  EXPECT_THAT(to_text(as_json(explanation_of("mine"), Naming(seen, tenant), system.now())),
              Not(HasSubstr("secret")));
  EXPECT_THAT(list_jobs(seen, tenant, {}), testing::IsEmpty());
  EXPECT_THAT(timeline_of(seen, tenant), testing::IsEmpty());
  EXPECT_THAT(timeline_of(seen, {}),
              ElementsAre(testing::Field(&TimelineRow::state, TimelineRow::State::Running),
                          testing::Field(&TimelineRow::state, TimelineRow::State::Promised)));
}

TEST_F(PlainAnswers, AUserAtTheirLimitGetsTheFiguresAndTheirOwnJobToEnd) {
  start_plane();
  create_queue("main", merged(cpu_queue(16), "metadata: {annotations: {oncue/max-per-user: cpu=4}}"));
  for (const auto* name : {"first", "second"})
    must(client->create(document("Job", name, cpu_job("main", 3)), "ann"));
  wait(Seconds(1));
  EXPECT_THAT(words_on("second"),
              AllOf(HasSubstr("at most 4 cpu"), HasSubstr("holds 3 in Job default/first. It needs 3"),
                    HasSubstr("The least change: end Job default/first")));
}

TEST_F(PlainAnswers, TheStartsInTheListAreThoseThatExplainGives) {
  start_plane();
  create_queue("main", cpu_queue(2));
  for (const auto* name : {"z", "y", "x"}) submit(name, "main", 2, an_hour);
  submit("huge", "main", 3);
  auto rows = list_jobs(view(), {}, {.phases = parse_phases("waiting")});
  ASSERT_TRUE(forecast_starts(view(), rows, system.now()));
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].expected_start.value(), explanation_of("y").forecast->start);
  EXPECT_EQ(rows[1].expected_start.value(), *rows[0].expected_start + Seconds(3600));
  EXPECT_EQ(rows[2].expected_start, std::nullopt);
}

TEST_F(PlainAnswers, APodLeadsToItsJobAndARackShowsWhatIsOnIt) {
  start_plane();
  create_rack({"a1", "a2", "a3"}, 4);
  create_queue("main", cpu_queue(100));
  submit_pair();
  patch("Node", "a3", "spec: {unschedulable: true}");
  const auto seen = view();
  const auto target = find_target(seen, "pods", all<Pod>().at(0)->metadata.key());
  EXPECT_EQ(target.value().workload, workload_of("pair")->metadata.key());
  EXPECT_EQ(find_target(seen, "deployment", {"default", "pair"}), std::nullopt);
  const auto rack = as_json(racks_of(seen, {}), Naming(seen)).at(0);
  EXPECT_EQ(
      Json::array({rack["allocatable"], rack["inService"], rack["nodesOut"], rack["placed"][0]["amount"]}),
      parse_json(R"([12, 8, ["a3"], 8])"));
}

TEST_F(PlainAnswers, CancellingEndsAnExplanation) {
  start_plane();
  create_queue("main", cpu_queue(1));
  for (const auto* name : {"first", "second"}) submit(name, "main", 1, an_hour);
  auto seen = view();
  int calls = 0;
  seen.checkpoint = [&] { ++calls; };
  const auto key = workload_of("second")->metadata.key();
  explain_and_forecast(seen, key, system.now());
  for (const int last : {1, calls / 2, calls}) {
    calls = 0;
    seen.checkpoint = [&] {
      if (++calls == last) throw std::range_error("cancelled");
    };
    EXPECT_THROW(explain_and_forecast(seen, key, system.now()), std::range_error);
  }
}

}  // namespace
}  // namespace oncue::test
