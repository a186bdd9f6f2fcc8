// What is charged, to whom, and what the totals outlive.

#include "tests/support/jobs_test.hpp"
#include "tests/support/usage_test.hpp"

namespace oncue::test {
namespace {

using Accounting = UsageTest;

TEST_F(Accounting, TotalsAreSplitAtMidnightAndOutliveJobsAndQueues) {
  add_queue("main", 4, "{}");
  wait_until(31 * day - 100);
  submit_as("ann", "train", 3, no_limit, lasting(160));
  submit_as("bob", "serve", 1);
  wait(Seconds(200));
  for (const auto* job : {"train", "serve"}) must(client->remove("Job", job));
  wait(Seconds(5));
  for (const auto* kind : {"LocalQueue", "ClusterQueue"}) must(client->remove(kind, "main"));
  restart_controllers();
  wait(Seconds(hour));
  EXPECT_EQ(usage("day,user"),
            "2026-01-31 ann 300/0/0, 2026-01-31 bob 100/0/0, 2026-02-01 ann 180/0/0, 2026-02-01 bob 100/0/0");
  EXPECT_EQ(usage("localQueue,flavor"), "default/main standard 680/0/0");
  EXPECT_TRUE(all<Workload>().empty());
  for (const auto& record : all<UsageRecord>()) EXPECT_TRUE(record->metadata.finalizers.empty());
}

TEST_F(Accounting, BorrowedAndLostTimeAreShownApart) {
  add_queue("owner", 4, "{}", "{cohortName: site, preemption: {reclaimWithinCohort: Any}}");
  add_queue("guest", 1, "{}", "{cohortName: site}");
  submit("borrower", "guest", 4, no_limit, lasting(1000));
  wait_until(100);
  submit("own", "owner", 4, no_limit, lasting(50));
  wait_until(2000);
  EXPECT_EQ(usage(), "guest 4400/3300/400, owner 200/0/0");
}

TEST_F(Accounting, RunningWorkIsStoredEveryFewMinutesAndRestartsCountNothingTwice) {
  add_queue("main", 4, "{}");
  submit("long", "main", 2, no_limit, lasting(hour));
  wait_until(601);
  EXPECT_EQ(usage(), "main 1080/0/0");
  for (int second = 700; second < 2 * hour; second += 370) {
    wait_until(second);
    restart_controllers();
  }
  EXPECT_EQ(usage(), "main 7200/0/0");
}

TEST_F(Accounting, WorkThatEndedDuringAnOutageIsChargedToItsOwnEnd) {
  add_queue("main", 8, "{}");
  submit_as("ann", "finishes", 1, no_limit, lasting(1000));
  submit_as("bob", "deleted", 1);
  submit_as("eve", "runs-on", 1, no_limit, lasting(6000));
  wait_until(700);
  plane.reset();
  wait_until(2000);
  must(client->remove("Job", "deleted"));
  wait_until(5000);
  plane.emplace(environment, server, AssignmentsLease{caller_of(server), "default"});
  wait_until(7000);
  EXPECT_EQ(usage("user"), "ann 1000/0/0, bob 2000/0/0, eve 6000/0/0");
}

TEST_F(Accounting, ThirteenWholeMonthsAreKept) {
  add_queue("main", 4, "{}");
  submit("old", "main", 1, no_limit, lasting(60));
  const auto skip_to = [&](int second) {
    plane.reset();
    wait_until(second);
    plane.emplace(environment, server, AssignmentsLease{caller_of(server), "default"});
    wait(Seconds(hour));
  };
  wait_until(100);
  skip_to((365 + 31 + 27) * day);
  EXPECT_EQ(usage("month"), "2026-01 60/0/0");
  skip_to((365 + 31 + 28) * day);
  EXPECT_TRUE(all<UsageRecord>().empty()) << "nor is the finished Workload counted again";
}

TEST_F(Accounting, ABurstOfJobsSharesFewWrites) {
  add_queue("main", 1000, "{}");
  for (int index = 0; index < 200; ++index)
    submit(fmt::format("job{}", index), "main", 1, no_limit, lasting(10));
  wait_until(60);
  EXPECT_EQ(usage(), "main 2000/0/0");
  EXPECT_LE(all<UsageRecord>().at(0)->metadata.generation, 2);
}

using AccountingOfPods = JobsTest;

TEST_F(AccountingOfPods, AJobIsChargedLessOnceSomeOfItsPodsHaveFinished) {
  start_jobs();
  const auto job = job_of("train", 4);
  wait(Seconds(100));
  edit(job, "status: {succeeded: 3}", "/status");
  wait(Seconds(50));
  restart_controllers();
  wait(Seconds(49));
  erase(job);
  wait(Seconds(5));
  EXPECT_EQ(stored_usage(*database, "queue", system.now()), "main 500/0/0");
}

class Users : public JobsTest {
 public:
  static constexpr auto controller = "system:serviceaccount:kube-system:controller";

  void SetUp() override { start_jobs(); }

  static std::string user_on(const Json& object) {
    return text_of(member(at_path(object, "metadata.annotations"), names::user_annotation));
  }

  Json create_as(const std::string& user, const std::string& name, const Json& owner = {},
                 const std::string& more = "{}") {
    auto job = document("Job", name, cpu_job("main", 1, more));
    if (!owner.is_null())
      job["metadata"]["ownerReferences"].push_back({{"apiVersion", owner["apiVersion"]},
                                                    {"kind", owner["kind"]},
                                                    {"name", owner["metadata"]["name"]},
                                                    {"uid", owner["metadata"]["uid"]},
                                                    {"controller", true}});
    return must(client->create(job, user));
  }
};

TEST_F(Users, NobodyCanSetChangeOrRemoveTheUser) {
  const auto job = create_as("ann", "forged", {}, "metadata: {annotations: {oncue/user: bob}}");
  EXPECT_EQ(user_on(job), "ann");
  const auto workload = workload_of("forged")->metadata.name;
  for (const auto* value : {"bob", "null", "''"}) {
    const auto change = fmt::format("metadata: {{annotations: {{oncue/user: {}}}}}", value);
    EXPECT_EQ(user_on(patch("Job", "forged", change)), "ann");
    EXPECT_EQ(user_on(patch("Workload", workload, change)), "ann");
  }
  EXPECT_THAT(edit(job, "metadata: {annotations: {oncue/user: bob}}")->response->warnings,
              testing::ElementsAre(testing::HasSubstr("is set by oncue")));
}

TEST_F(Users, AChildTakesItsTopmostOwnersUserOnlyIfAControllerMakesIt) {
  const auto top = create_as("ann", "top");
  const auto child = create_as(controller, "child", top);
  EXPECT_EQ(user_on(create_as(controller, "grandchild", child)), "ann");
  EXPECT_EQ(user_on(create_as("bob", "claims-an-owner", top)), "bob");
  EXPECT_EQ(user_on(create_as("system:serviceaccount:default:bot", "by-a-bot", top)),
            "system:serviceaccount:default:bot");
  const auto flow = yaml("{apiVersion: example.com/v1, kind: Flow, metadata: {name: flow, uid: flow}}");
  EXPECT_EQ(
      user_on(create_as(controller, "of-another-kind", flow, "metadata: {annotations: {oncue/user: bob}}")),
      "");
}

}  // namespace
}  // namespace oncue::test
