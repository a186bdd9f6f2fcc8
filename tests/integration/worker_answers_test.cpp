// What a manager says of its workers, and what a worker tells its manager. To hold a job at each stage, the
// tests write what the dispatcher would.
#include "core/explain/listings_json.hpp"
#include "core/explain/snapshot.hpp"
#include "core/explain/supposed_jobs.hpp"
#include "core/explain/warnings.hpp"
#include "core/multicluster/estimates.hpp"
#include "core/schema/codec.hpp"
#include "tests/support/clusters_test.hpp"
#include "tests/support/explaining.hpp"
#include "tests/support/usage_test.hpp"

namespace oncue::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class ManagerAnswers : public Explaining {
 public:
  static constexpr auto dispatched = "spec: {managedBy: kueue.x-k8s.io/multikueue}";

  void start_manager() {
    start_plane();
    create("AdmissionCheck", "workers", yaml(R"(
      spec:
        controllerName: kueue.x-k8s.io/multikueue
        parameters: {apiGroup: kueue.x-k8s.io, kind: MultiKueueConfig, name: all})"));
    set_active("AdmissionCheck", "workers", true);
    create("MultiKueueConfig", "all", yaml("spec: {clusters: [east, west, north]}"));
    for (const auto* name : {"east", "west", "north"}) {
      create("MultiKueueCluster", name, yaml("spec: {clusterSource: {kubeConfig: {location: hush}}}"));
      set_active("MultiKueueCluster", name, true);
    }
    create_queue("main", cpu_queue(4,
                                   "{admissionChecksStrategy: {admissionChecks: [{name: workers}]}, "
                                   "preemption: {withinClusterQueue: LowerPriority}}"));
    submit("train", "main", 4, dispatched);
  }

  Json condition(const char* type, bool holds, const char* reason) const {
    return {{"type", type},
            {"status", holds ? "True" : "False"},
            {"reason", reason},
            {"message", "hush"},
            {"lastTransitionTime", format_time(system.now())}};
  }

  void set_active(const char* kind, const std::string& name, bool is_active) {
    const auto active = condition("Active", is_active, is_active ? "Active" : "ClientConnectionFailed");
    must(client->patch(kind, name, {{"status", {{"conditions", Json::array({active})}}}}, "/status"));
  }

  template <class Edit>
  void edit_status(Edit edit) {
    auto workload = *workload_of("train");
    edit(workload.status);
    auto body = encode(share(workload), Part::Status);
    body["status"].emplace("nominatedClusterNames", nullptr);
    must(client->patch("Workload", workload.metadata.name, body, "/status"));
    wait(Seconds(1));
  }

  void offer(const std::vector<std::string>& clusters, const std::vector<WorkerNote>& notes = {}) {
    edit_status([&](WorkloadStatus& status) {
      status.nominated_cluster_names = clusters;
      status.admission_checks.front().message = as_check_message(notes);
    });
  }

  void choose_east() {
    offer({"east"});
    edit_status([](WorkloadStatus& status) {
      status.nominated_cluster_names.clear();
      status.cluster_name = "east";
    });
  }

  void run_on_east(std::optional<bool> is_fenced = {}) {
    choose_east();
    edit_status([&](WorkloadStatus& status) {
      status.admission_checks.front().state = CheckState::Ready;
      if (is_fenced) set_condition(status.conditions, names::fenced, {*is_fenced, "Test"}, system.now(), 1);
    });
  }

  Json row(const Viewer& viewer = {}) const {
    const auto seen = view();
    return as_json(list_jobs(seen, viewer, {.search = "train"}), Naming(seen, viewer)).at(0);
  }

  Json answer(const Viewer& viewer = {}) const {
    return as_json(explanation_of("train"), Naming(view(), viewer), system.now());
  }
};

TEST_F(ManagerAnswers, EachWorkerHasAReasonAndATenantSeesNoOtherTeamsJob) {
  start_manager();
  set_active("MultiKueueCluster", "north", false);
  const auto lost_at = format_time(system.now());
  offer({"east"});
  EXPECT_EQ(
      row()["message"],
      "east: no reason is known yet\nwest: it is not nominated\nnorth: it is unreachable since " + lost_at);
  offer({"east"}, {{{"east"}, "Waiting behind workload vision/job-secret-1"},
                   {{"west", "north"}, "it is not nominated"}});
  EXPECT_THAT(words_on("train"),
              AllOf(StartsWith("Job default/train has its quota, and waits for a worker cluster\n"
                               "Why: it is offered to east, which has not admitted it yet\n"),
                    HasSubstr("Why no worker has taken it\neast: Waiting behind workload vision/job-secret-1\n"
                              "west: it is not nominated\nnorth: it is unreachable since " +
                              lost_at)));
  EXPECT_EQ(row()["reason"], "Workers");
  EXPECT_EQ(row()["cluster"], "");
  const Viewer tenant{{{"default"}}};
  for (const auto& shown : {answer(tenant), row(tenant)})
    EXPECT_THAT(to_text(shown),
                AllOf(HasSubstr("east: Waiting behind another team's job"), Not(HasSubstr("secret"))));
}

TEST_F(ManagerAnswers, AJobIsFollowedFromItsStartToItsEnd) {
  start_manager();
  choose_east();
  EXPECT_EQ(summary_on("train").what, "Job default/train is being started on worker east");
  EXPECT_EQ(row()["reason"], "Starting");
  edit_status([](WorkloadStatus& status) { status.admission_checks.front().state = CheckState::Ready; });
  EXPECT_THAT(words_on("train"),
              AllOf(HasSubstr("on worker east"), HasSubstr("Its Pods and their logs are there"),
                    Not(HasSubstr("suspended")), Not(HasSubstr("fenced"))));
  EXPECT_EQ(answer()["dispatch"]["stage"], "running");
  EXPECT_EQ(row()["cluster"], "east");
  EXPECT_EQ(list_jobs(view(), {}, {.search = "east"}).size(), 1U);
  EXPECT_EQ(list_jobs(view(), {}, {.search = "west"}).size(), 0U);
  edit_status([&](WorkloadStatus& status) {
    set_condition(status.conditions, names::finished, {true, "Succeeded"}, system.now(), 1);
  });
  set_active("MultiKueueCluster", "east", false);
  EXPECT_EQ(summary_on("train").what, "Job default/train has finished on worker east");
  EXPECT_EQ(workers_of(view()).front().held, 0U);
}

TEST_F(ManagerAnswers, AMisspeltWorkerIsListed) {
  start_manager();
  must(client->patch("MultiKueueConfig", "all", yaml("spec: {clusters: [east, wets]}")));
  const auto workers = as_json(workers_of(view()));
  EXPECT_EQ(workers.front()["reason"], "");
  EXPECT_EQ(workers.back()["name"], "wets");
  EXPECT_EQ(workers.back()["reason"], "NoMultiKueueCluster");
}

TEST_F(ManagerAnswers, ALostWorkerKeepsItsJobUntilItIsDeclaredGone) {
  start_manager();
  run_on_east();
  set_active("MultiKueueCluster", "east", false);
  const auto lost_at = format_time(system.now());
  wait(Seconds(120));
  EXPECT_THAT(words_on("train"),
              AllOf(StartsWith("Job default/train was last seen on worker east, which is unreachable\n"
                               "Why: the connection was lost at " +
                               lost_at +
                               ", 2m ago (ClientConnectionFailed)\n"
                               "When: it keeps its quota until east is back, or is declared gone\n"),
                    HasSubstr("kubectl annotate multikueuecluster east oncue/gone=true")));
  EXPECT_EQ(row()["reason"], "WorkerUnreachable");
  const auto summary = queues_summary(view(), {});
  EXPECT_EQ(summary["workers"][0], (Json{{"name", "east"},
                                         {"state", "unreachable"},
                                         {"since", lost_at},
                                         {"reason", "ClientConnectionFailed"},
                                         {"jobs", 1},
                                         {"offered", 0}}));
  EXPECT_THAT(to_text(summary) + to_text(answer()), Not(HasSubstr("hush")));
  EXPECT_EQ(queues_summary(view(), {{{"default"}}})["workers"], Json::array());
  patch("MultiKueueCluster", "east", "metadata: {annotations: {oncue/gone: 'true'}}");
  EXPECT_EQ(summary_on("train").why, "east is declared gone");
}

TEST_F(ManagerAnswers, WithATimeoutItSaysWhenAJobIsQueuedAgainAndWhetherItMayRunTwice) {
  environment.configuration.multi_kueue.worker_lost_timeout = Seconds(600);
  start_manager();
  run_on_east(false);
  EXPECT_THAT(words_on("train"), HasSubstr("It is not fenced"));
  set_active("MultiKueueCluster", "east", false);
  EXPECT_EQ(summary_on("train").when, "unless east is back first, it is queued again at " +
                                          format_time(system.now() + Seconds(600)) + ", in 10m");
  edit_status([&](WorkloadStatus& status) {
    set_condition(status.conditions, names::fenced, {true, "Test"}, system.now(), 1);
  });
  EXPECT_THAT(words_on("train"), HasSubstr("It is fenced"));
}

TEST_F(ManagerAnswers, AForecastLetsAJobOnAWorkerBePreemptedAndSaysWhatItDoesNotSee) {
  start_manager();
  run_on_east();
  create("WorkloadPriorityClass", "high", {{"value", 10}});
  submit("urgent", "main", 4,
         "{metadata: {labels: {kueue.x-k8s.io/priority-class: high}}, spec: {managedBy: "
         "kueue.x-k8s.io/multikueue}}");
  const auto stopping = summary_on("train");
  EXPECT_EQ(stopping.what, "Job default/train is being stopped on worker east");
  EXPECT_EQ(stopping.when, "it keeps its quota until its pods on east have gone");
  EXPECT_TRUE(explanation_of("urgent").forecast.value().start);
  EXPECT_THAT(summary_on("urgent").when, HasSubstr("a worker cluster, which is not seen from here"));
}

TEST_F(ManagerAnswers, AJobThatIsLeftToMultiKueueInAnOrdinaryQueueNeverRuns) {
  start_plane();
  create_queue("main", cpu_queue(4));
  submit("local", "main", 1);
  EXPECT_FALSE(as_json(list_jobs(view(), {}, {}), Naming(view())).at(0).contains("cluster"));
  submit("train", "main", 1, dispatched);
  EXPECT_THAT(words_on("train"), AllOf(StartsWith("Job default/train will never run"),
                                       HasSubstr("ClusterQueue main has no MultiKueue admission check")));
  EXPECT_EQ(answer()["outlook"], "neverFits");
  EXPECT_EQ(row()["reason"], "NoMultiKueueCheck");
  EXPECT_EQ(warnings_about(view(), system.now()).at(0).field, "spec.managedBy");
}

TEST_F(ManagerAnswers, AMissingConfigOrClusterIsWarnedOf) {
  start_manager();
  const auto warnings = [&] {
    std::string text;
    for (const auto& each : warnings_about(view(), system.now()))
      text += each.subject.text() + ": " + each.message;
    return text;
  };
  EXPECT_EQ(warnings(), "");
  must(client->remove("MultiKueueCluster", "north"));
  EXPECT_THAT(warnings(), StartsWith("MultiKueueConfig all: MultiKueueCluster north is not in these files"));
  must(client->remove("MultiKueueConfig", "all"));
  EXPECT_THAT(warnings(), StartsWith("AdmissionCheck workers: MultiKueueConfig all is not in these files"));
}

TEST_F(ManagerAnswers, ASnapshotHasNothingOfAKubeconfig) {
  start_manager();
  offer({"east"}, {{{"east"}, "https://east.example does not answer"}});
  EXPECT_THAT(to_text(snapshot_of(view(), system.now())),
              AllOf(HasSubstr("job-train"), Not(HasSubstr("location")), Not(HasSubstr("east.example"))));
}

class WorkerAnswers : public Explaining {
 public:
  using Outlook = StartEstimate::Outlook;
  static constexpr auto ten_minutes = "metadata: {labels: {kueue.x-k8s.io/max-exec-time-seconds: '600'}}";

  static Json copy_of(int cores, const std::string& more = "{}", const std::string& queue = "main") {
    return merged(
        merged(cpu_workload(queue, cores), "metadata: {labels: {kueue.x-k8s.io/multikueue-origin: hub}}"),
        more);
  }

  /// As the explanations API answers it. tests/end_to_end/test_worker_answers.py asks the real one.
  StartEstimate estimate(const Json& copy) const {
    const auto request = parse_json(estimate_request(make<Workload>("copy", copy)).second);
    auto posted = *std::get<Ref<Workload>>(decode(Workload::kind, request["items"][0]));
    posted.metadata.uid = "supposed";
    posted.metadata.creation_timestamp = system.now();
    auto seen = view();
    const auto key = add_workload(posted, seen);
    auto explanation = explain_and_forecast(seen, key, system.now());
    explanation.is_supposed = true;
    return estimate_in(to_text(
        {{"time", format_time(system.now())},
         {"items", Json::array({as_json(explanation, Naming(seen, {{{"elsewhere"}}}), system.now())})}}));
  }

  std::string words_on_copy() const {
    const auto seen = view();
    return to_text(
        as_json(explain(seen, {"default", "copy"}, system.now()), Naming(seen), system.now())["text"]);
  }
};

TEST_F(WorkerAnswers, AnEstimateSaysWhenACopyWouldStart) {
  start_plane();
  create_queue("main", cpu_queue(4, "{preemption: {withinClusterQueue: LowerPriority}}"));
  submit("first", "main", 3, ten_minutes);
  EXPECT_EQ(estimate(copy_of(1)).outlook, Outlook::Now);

  const auto later = estimate(copy_of(2));
  EXPECT_EQ(std::tuple(later.outlook, later.wait, later.preempts),
            std::tuple(Outlook::Later, Seconds(599), false));
  EXPECT_EQ(later.why, "it needs 2 cpu in flavor standard, and only 1 is free");

  const auto urgent =
      estimate(copy_of(2, "spec: {priority: 5, preemptionGates: [{name: kueue.x-k8s.io/multikueue}]}"));
  EXPECT_EQ(std::pair(urgent.outlook, urgent.preempts), std::pair(Outlook::Later, true));
  EXPECT_LT(urgent.wait, later.wait);

  submit("endless", "main", 1);
  EXPECT_EQ(estimate(copy_of(4)).outlook, Outlook::Unknown);
  EXPECT_EQ(estimate(copy_of(5)).outlook, Outlook::Never);
  EXPECT_EQ(estimate(copy_of(1, "{}", "absent")).outlook, Outlook::Never);
  for (const auto* kind : {"ClusterQueue", "LocalQueue"}) {
    patch(kind, "main", "spec: {stopPolicy: Hold}");
    EXPECT_EQ(estimate(copy_of(1)).outlook, Outlook::Never) << kind;
    patch(kind, "main", "spec: {stopPolicy: None}");
  }
}

TEST_F(WorkerAnswers, ACopyThatWaitsThereKeepsItsPlace) {
  start_plane();
  create_queue("main", cpu_queue(4));
  submit("first", "main", 4, ten_minutes);
  create("Workload", "copy", copy_of(4));
  wait(Seconds(1));
  submit("behind", "main", 4, ten_minutes);
  EXPECT_EQ(estimate(copy_of(4)).wait, Seconds(597));
  wait(Seconds(700));
  EXPECT_EQ(estimate(copy_of(4)).outlook, Outlook::Now);
}

TEST_F(WorkerAnswers, ALeaseIsShownAndNoForecastCountsOnItsEnd) {
  start_plane();
  create_queue("main", cpu_queue(4));
  const auto end = format_time(system.now() + Seconds(61));
  create("Workload", "copy",
         copy_of(4, "{metadata: {annotations: {oncue/lease-expires: '" + end +
                        "'}}, spec: {maximumExecutionTimeSeconds: 600}}"));
  submit("next", "main", 4);
  EXPECT_THAT(words_on_copy(), AllOf(HasSubstr("manager's copy"), HasSubstr("hub"),
                                     HasSubstr("Its lease ends at " + end + ", in 1m")));
  EXPECT_EQ(explanation_of("next").forecast.value().start, system.now() + Seconds(599));
  wait(Seconds(70));
  EXPECT_THAT(words_on_copy(),
              AllOf(HasSubstr("Its lease expired at " + end), Not(HasSubstr("set spec.active"))));
}

using UsageByWorker = ClustersTest;

TEST_F(UsageByWorker, AJobThatMovesIsChargedToEachWorkerAcrossRestarts) {
  start_clusters({2, 2});
  patch(worker(2), "ClusterQueue", "main", "spec: {stopPolicy: Hold}");
  create(manager(), "Job", "train", cpu_job("main", 2, UsageTest::lasting(1000)));
  wait(Seconds(400));
  restart_plane(manager());
  wait(Seconds(200));
  patch(worker(1), "ClusterQueue", "main", "spec: {stopPolicy: HoldAndDrain}");
  wait(Seconds(500));
  patch(worker(2), "ClusterQueue", "main", "spec: {stopPolicy: None}");
  wait(Seconds(700));
  restart_plane(manager());
  wait(Seconds(1000));
  EXPECT_EQ(stored_usage(*manager().database, "cluster", system.now()),
            " 1000/0/0, worker1 1200/0/1200, worker2 2000/0/0");
}

TEST(StartEstimates, AForeignBodyIsNoAnswer) {
  const auto timed = [](const std::string& rest) {
    return R"({"time": "2030-01-01T00:00:00Z", )" + rest + "}";
  };
  for (const auto& body : std::vector<std::string>{
           "", "<html>", "null", "[1]", std::string(500, '['), R"({"kind": "Status", "code": 404})",
           R"({"time": 3, "items": [{"state": "waiting"}]})", timed(R"("items": 3)"), timed(R"("items": [[]])"),
           timed(R"("items": [], "problems": [7, {"level": "warning"}])")})
    EXPECT_EQ(estimate_in(body).outlook, StartEstimate::Outlook::Unanswered) << body;
  EXPECT_EQ(
      estimate_in(timed(R"("items": [{"state": "waiting", "start": 1, "why": {}, "fitsNow": "yes"}])")).outlook,
      StartEstimate::Outlook::Unknown);
  const auto refusal = estimate_in(
      timed(R"("items": [], "problems": [{"level": "error", "field": "spec", "message": "no\nmore"}])"));
  EXPECT_EQ(std::pair(refusal.outlook, refusal.why),
            std::pair(StartEstimate::Outlook::Never, std::string("spec: no")));
}

}  // namespace
}  // namespace oncue::test
