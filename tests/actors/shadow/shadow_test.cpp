#include "actors/shadow/shadow.hpp"

#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "core/common/lookup.hpp"
#include "tests/support/kinds_test.hpp"

namespace oncue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Seconds lasting_after{30};

/// The shadow actor beside an API server. The test plays Kueue, or lets oncue's own controllers do so.
class Shadowing : public KindsTest {
 public:
  void start_shadow_mode(const std::vector<Unsupported>& settings = {}) {
    environment.meters = std::make_shared<prometheus::Registry>();
    shadow = started(start_shadow(environment, server, {settings, lasting_after}));
    tell(shadow, UnsupportedObjects{});
  }

  /// The queue "main" has 4 cores in "standard", and then 4 in "spot".
  void start_without_controllers() {
    start_server();
    create("ResourceFlavor", "standard");
    create("ResourceFlavor", "spot");
    auto queue = cpu_queue(4, "preemption: {withinClusterQueue: LowerPriority}");
    auto& flavors = queue["spec"]["resourceGroups"][0]["flavors"];
    flavors.push_back(merged(flavors[0], "name: spot"));
    create_queue("main", queue);
    start_shadow_mode();
  }

  void enqueue(const std::string& name, int cores, int priority = 0) {
    create("Workload", name, cpu_workload("main", cores, priority));
  }

  Json condition(const char* type, const char* reason, const std::string& message = "") const {
    return {{"type", type},
            {"status", "True"},
            {"reason", reason},
            {"message", message},
            {"lastTransitionTime", format_time(system.now())}};
  }

  void admit(const std::string& name, const std::string& flavor, std::optional<int> charged = {}) {
    const auto pod_set = get<Workload>(name)->spec.pod_sets.front();
    const auto cores =
        charged ? std::to_string(*charged) : pod_requests(pod_set.template_.spec).at("cpu").text();
    auto status =
        yaml(fmt::format("admission: {{clusterQueue: main, podSetAssignments: [{{name: {}, count: 1, "
                         "flavors: {{cpu: {}}}, resourceUsage: {{cpu: '{}'}}}}]}}",
                         pod_set.name, flavor, cores));
    status["conditions"] = {condition("QuotaReserved", "QuotaReserved"), condition("Admitted", "Admitted"),
                            condition("PodsReady", "Started")};
    must(client->patch("Workload", name, {{"status", status}}, "/status"));
  }

  void run(const std::string& name, int cores, const std::string& flavor, int priority = 0) {
    enqueue(name, cores, priority);
    admit(name, flavor);
    wait(Seconds(2));
  }

  void preempt(const std::string& victim, const std::string& preemptor) {
    auto conditions = stored(document("Workload", victim, Json::object()))["status"]["conditions"];
    const auto message = fmt::format("Preempted to accommodate a workload (UID: {}, JobUID: x)",
                                     get<Workload>(preemptor)->metadata.uid);
    conditions.push_back(condition("Evicted", "Preempted", message));
    conditions.push_back(condition("Preempted", "InClusterQueue", message));
    must(client->patch("Workload", victim, {{"status", {{"conditions", conditions}}}}, "/status"));
  }

  Json report() {
    std::string body;
    caller_of(shadow)({"GET", "/dashboard/shadow"},
                      [&](const HttpResponse& response) { body = response.body; });
    system.run_until_idle();
    return parse_json(body);
  }

  /// Such as "lasting flavor: Workload default/a: Kueue chose to ...".
  std::vector<std::string> differences() {
    wait(Seconds(2));
    std::vector<std::string> lines;
    const auto all = report();
    for (const auto& each : all["differences"]) {
      lines.push_back(fmt::format("{} {}: {}: {}", each["lasting"] == true ? "lasting" : "passing",
                                  text_of(each["kind"]), text_of(each["subject"]), text_of(each["message"])));
    }
    return lines;
  }

  std::string verdict() { return text_of(report()["verdict"]); }
  std::string metrics() const { return prometheus::TextSerializer().Serialize(environment.meters->Collect()); }

  ShadowHandle shadow;
};

TEST_F(Shadowing, ItAgreesWithTheSameDecisionsAndWritesNothing) {
  start_without_controllers();
  run("first", 4, "standard");
  run("second", 4, "spot", 1);
  enqueue("urgent", 4, 5);
  preempt("first", "urgent");
  const auto version = database->version();
  EXPECT_THAT(verdict(), EndsWith("It is too early to say whether a take-over is safe."));
  wait(lasting_after);
  EXPECT_THAT(differences(), IsEmpty());
  EXPECT_THAT(verdict(), AllOf(HasSubstr("agrees with 3 decisions"), HasSubstr("A take-over is safe")));
  EXPECT_THAT(metrics(), HasSubstr("oncue_shadow_takeover_safe 1"));
  EXPECT_EQ(database->version(), version);
}

TEST_F(Shadowing, ALateAdmissionIsTimingUntilItHasLasted) {
  start_without_controllers();
  enqueue("late", 1);
  wait(Seconds(5));
  admit("late", "standard");
  enqueue("forgotten", 2);
  wait(lasting_after);
  EXPECT_THAT(differences(),
              ElementsAre("lasting admission: Workload default/forgotten: oncue would admit it with 2 cpu in "
                          "standard; Kueue has kept it pending for 31s",
                          "passing admission: Workload default/late: oncue would have admitted it 4.9s before "
                          "Kueue did"));
  wait(Seconds(28));
  admit("forgotten", "standard");
  EXPECT_THAT(differences().front(), EndsWith("oncue would have admitted it 59s before Kueue did"));
  EXPECT_THAT(metrics(),
              AllOf(HasSubstr(R"(oncue_shadow_differences_total{duration="lasting",kind="admission"} 1)"),
                    HasSubstr(R"(oncue_shadow_differences{duration="lasting",kind="admission"} 0)"),
                    HasSubstr("oncue_shadow_admission_lead_seconds_count 2")));
  EXPECT_THAT(verdict(), HasSubstr("A take-over is safe"));
}

TEST_F(Shadowing, AnotherFlavorChargeOrAnAdmissionBeyondQuotaIsLasting) {
  start_without_controllers();
  run("elsewhere", 1, "spot");
  enqueue("cheap", 2);
  admit("cheap", "standard", 1);
  wait(Seconds(2));
  run("huge", 9, "standard");
  EXPECT_THAT(
      differences(),
      ElementsAre(AllOf(HasSubstr("lasting wait: Workload default/huge"), HasSubstr("keep it pending: ")),
                  HasSubstr("lasting charge: Workload default/cheap"),
                  "lasting flavor: Workload default/elsewhere: Kueue chose to admit it with 1 cpu in spot; "
                  "oncue would admit it with 1 cpu in standard"));
}

TEST_F(Shadowing, AFlavorThatEitherCacheLagExplainsIsTiming) {
  start_without_controllers();
  run("gone", 4, "standard");
  must(client->remove("Workload", "gone"));
  run("unaware", 1, "spot");
  enqueue("overtaking", 1);
  enqueue("overtaken", 4);
  admit("overtaking", "spot");
  admit("overtaken", "standard");
  EXPECT_THAT(differences(), ElementsAre(HasSubstr("passing flavor: Workload default/overtaking"),
                                         HasSubstr("passing flavor: Workload default/unaware")));
}

TEST_F(Shadowing, OtherVictimsAreNamed) {
  start_without_controllers();
  run("lowest", 2, "standard");
  run("low", 2, "standard", 1);
  run("important", 4, "spot", 9);
  enqueue("urgent", 2, 5);
  preempt("low", "urgent");
  EXPECT_THAT(differences(),
              ElementsAre("lasting victims: Workload default/urgent: Kueue chose to preempt Workload "
                          "default/low; oncue would preempt Workload default/lowest"));
}

TEST_F(Shadowing, AnotherOrderIsLastingOnlyIfBothHadWaited) {
  start_without_controllers();
  run("blocker", 4, "standard", 9);
  run("other", 4, "spot", 9);
  enqueue("first", 4, 2);
  enqueue("second", 4, 1);
  wait(lasting_after);
  must(client->remove("Workload", "blocker"));
  wait(Duration(500));
  admit("second", "standard");
  wait(Duration(200));
  patch("Workload", "second", "spec: {priority: 9}");
  EXPECT_THAT(differences(),
              ElementsAre("lasting order: Workload default/first: oncue would have admitted it, and "
                          "Kueue admitted Workload default/second instead"));
}

TEST_F(Shadowing, APreemptionThatKueueDoesNotMakeKeepsATakeOverFromBeingSafe) {
  start_without_controllers();
  run("low", 4, "standard");
  run("high", 4, "spot", 9);
  enqueue("urgent", 4, 5);
  wait(lasting_after);
  EXPECT_THAT(differences(),
              ElementsAre(HasSubstr("lasting disruption: Workload default/low: a take-over would "
                                    "stop it: Preempted to accommodate workload default/urgent")));
  EXPECT_THAT(verdict(), EndsWith("A take-over is not safe: it would stop 1 running job."));
  EXPECT_THAT(metrics(), HasSubstr("oncue_shadow_takeover_safe 0"));
  must(client->remove("Workload", "urgent"));
  wait(Seconds(1));
  EXPECT_THAT(verdict(), HasSubstr("A take-over is safe"));
}

TEST_F(Shadowing, AnUnsupportedObjectIsUnsafeAndASettingIsOnlyReported) {
  start_server();
  start_shadow_mode({{"featureGates[ReclaimablePods]", "Pods that have succeeded give their quota back"}});
  wait(lasting_after);
  EXPECT_THAT(differences(),
              ElementsAre(HasSubstr("lasting unsupported_setting: featureGates[ReclaimablePods]")));
  EXPECT_THAT(verdict(), HasSubstr("A take-over is safe"));
  tell(shadow, UnsupportedObjects{{{"MultiKueueCluster far", "it names a ClusterProfile"}}});
  EXPECT_THAT(differences().back(),
              HasSubstr("MultiKueueCluster far: oncue cannot serve it: it names a ClusterProfile"));
  EXPECT_THAT(verdict(), EndsWith("not safe: oncue cannot serve 1 object."));
}

class ShadowingEachKind : public Shadowing, public testing::WithParamInterface<const char*> {};

TEST_P(ShadowingEachKind, ARunningJobIsSafeUntilItsWorkloadLosesItsAdmission) {
  start_kinds();
  start_shadow_mode();
  submit_all(example(GetParam()));
  wait(lasting_after);
  ASSERT_NE(used(), "0");
  EXPECT_THAT(differences(), IsEmpty());
  EXPECT_THAT(verdict(), HasSubstr("A take-over is safe"));
  plane.reset();
  stop_queue("Hold");
  for (const auto& each : all<Workload>())
    patch("Workload", each->metadata.name, "status: {admission: null, conditions: []}", "/status");
  wait(lasting_after + Seconds(1));
  EXPECT_THAT(differences().at(0), EndsWith("a take-over would stop it: Not admitted by cluster queue"));
  EXPECT_THAT(verdict(), HasSubstr("A take-over is not safe"));
}

INSTANTIATE_TEST_SUITE_P(All, ShadowingEachKind,
                         testing::Values("job", "jobset", "rayservice", "pod", "pod-group", "statefulset",
                                         "leaderworkerset"));

}  // namespace
}  // namespace oncue::test
