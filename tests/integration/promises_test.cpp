// Backfill: who is promised a start, and who may pass them.

#include "tests/support/timed_test.hpp"

namespace oncue::test {
namespace {

using Promising = TimedQueues;
using testing::HasSubstr;

constexpr auto easy = "{oncue/backfill: Easy}";
constexpr auto in_site = "{cohortName: site}";

TEST_F(Promising, OthersPassTheHeadOnlyIfTheyEndInTimeOrFitBesideIt) {
  add_queue("main", 10, easy);
  submit("first", "main", 6, 100);
  submit("head", "main", 9, 50);
  EXPECT_THAT(why_waiting("head"), testing::StartsWith("Promised a start by " + format_time(at(100)) +
                                                       ": it waits for workload default/job-first-"));
  submit("long", "main", 2, 101);
  submit("beside", "main", 1, 500);
  submit("beside-too", "main", 1, 500);
  submit("short", "main", 2, 100);
  EXPECT_EQ(running(), "beside first short");
  EXPECT_THAT(why_waiting("long"), HasSubstr("or it could delay a workload that room is kept for"));
  wait_until(101);
  EXPECT_EQ(running(), "beside head");
}

TEST_F(Promising, WithoutTheAnnotationNothingIsPromised) {
  add_queue("main", 10, "{}");
  submit("first", "main", 6, 100);
  submit("head", "main", 9, 50);
  submit("long", "main", 2, 500);
  EXPECT_EQ(promised("head"), -1);
  EXPECT_EQ(running(), "first long");
}

TEST_F(Promising, AnEndCountsTheGracePeriodAndAJobsActiveDeadline) {
  add_queue("main", 4, easy);
  create("Job", "first", cpu_job("main", 3, "spec: {activeDeadlineSeconds: 100}"));
  submit("head", "main", 4, 50);
  EXPECT_EQ(promised("head"), 130);
  patch("Job", "first", "spec: {activeDeadlineSeconds: 200}");
  EXPECT_EQ(promised("head"), 230);
}

TEST_F(Promising, APromiseMovesUpWithAnEarlyEndAndOutlastsARestart) {
  add_queue("main", 4, easy, "{queueingStrategy: StrictFIFO}");
  submit("long", "main", 1, 900);
  submit("short", "main", 1, 100);
  submit("head", "main", 4, 50);
  submit("passing", "main", 1, 60);
  EXPECT_EQ(promised("head"), 900);
  must(client->remove("Job", "long"));
  wait(Seconds(5));
  submit("late", "main", 1, 200);
  restart_controllers();
  EXPECT_EQ(promised("head"), 100);
  EXPECT_EQ(running(), "passing short");
}

TEST_F(Promising, AnExtensionKeepsAJobRunningAndMovesThePromise) {
  add_queue("main", 4, easy);
  submit("first", "main", 3, 100);
  submit("head", "main", 4, 50);
  submit("long", "main", 1, 150);
  annotate("Workload", workload_of("first")->metadata.name, "{oncue/extend-time-limit: 1m}");
  EXPECT_EQ(promised("head"), 160);
  wait_until(149);
  EXPECT_EQ(running(), "first long");
  wait_until(161);
  EXPECT_EQ(running(), "head");
}

TEST_F(Promising, TheHeadGetsItsPromiseAfterItsWait) {
  add_queue("main", 4, "{oncue/backfill: Easy, oncue/promise-after: 30s}");
  submit("first", "main", 2, 100);
  submit("head", "main", 4, 50);
  submit("early", "main", 1, 200);
  EXPECT_EQ(promised("head"), -1);
  wait_until(30);
  EXPECT_EQ(promised("head"), 200);
  submit("late", "main", 1, 200);
  EXPECT_EQ(running(), "early first");
}

TEST_F(Promising, AJobWithoutALimitPassesAndIsEvictedOnlyWhenThatLetsTheHeadStart) {
  add_queue("main", 5, "{oncue/backfill: Easy, oncue/min-run-time: 1h}");
  submit("first", "main", 3, 100);
  submit("head", "main", 4, 50);
  submit("spared", "main", 1, no_limit);
  wait(Seconds(1));
  submit("endless", "main", 1, no_limit);
  restart_controllers();
  wait_until(99);
  EXPECT_EQ(running(), "endless first spared");
  EXPECT_EQ(promised("head"), 100);
  wait_until(105);
  EXPECT_EQ(running(), "head spared");
  EXPECT_EQ(if_true(workload_of("endless")->status.conditions, names::preempted)->reason, "ForPromisedStart");
}

TEST_F(Promising, AnOvertakerHasItsNoticeBeforeTheHeadIsDue) {
  add_queue("main", 4, "{oncue/backfill: Easy, oncue/preemption-notice: 1m}");
  submit("first", "main", 2, 100);
  submit("head", "main", 4, 50);
  submit("endless", "main", 1, no_limit);
  wait_until(39);
  EXPECT_FALSE(holds(workload_of("endless")->status.conditions, names::preemption_notice));
  wait_until(45);
  submit("too-late", "main", 1, no_limit);
  wait_until(99);
  EXPECT_EQ(running(), "endless first");
  EXPECT_EQ(promised("head"), 100);
  wait_until(101);
  EXPECT_EQ(running(), "head");
}

TEST_F(Promising, AJobThatRanBeforeTheHeadCameIsNotEvictedAndNoTimeIsGuessed) {
  add_queue("main", 6, "{oncue/backfill: Easy, oncue/without-limit: Wait}");
  submit("endless", "main", 3, no_limit);
  submit("head", "main", 5, 50, high);
  EXPECT_THAT(why_waiting("head"),
              HasSubstr("no start can be promised: it waits for workload default/job-endless"));
  must(client->remove("Job", "head"));
  submit("head2", "main", 5, 50);
  for (const auto* name : {"beside", "waits"}) submit(name, "main", 1, no_limit);
  submit("limited", "main", 1, 5000);
  wait(Seconds(5));
  EXPECT_EQ(running(), "beside endless limited");
}

TEST_F(Promising, OnlyThePromisedFlavorIsKept) {
  create("ResourceFlavor", "second");
  create_queue("main", merged(cpu_queue(0, R"({resourceGroups: [{coveredResources: [cpu], flavors: [
    {name: standard, resources: [{name: cpu, nominalQuota: 4}]},
    {name: second, resources: [{name: cpu, nominalQuota: 4}]}]}]})"),
                              "metadata: {annotations: {oncue/backfill: Easy}}"));
  submit("sooner", "main", 3, 100);
  submit("later", "main", 3, 200);
  submit("head", "main", 4, 50);
  submit("long", "main", 1, 900);
  EXPECT_EQ(promised("head"), 100);
  EXPECT_EQ(workload_of("long")->status.admission.value().pod_set_assignments[0].flavors.at("cpu"), "second");
}

TEST_F(Promising, AHeadWithinItsQuotaBindsBorrowersAndEveryOwnerHasAPromise) {
  create("Cohort", "site", yaml("metadata: {annotations: {oncue/backfill: Easy}}"));
  for (const auto* name : {"a", "b"}) add_queue(name, 4, "{}", in_site);
  add_queue("guest", 0, "{oncue/backfill: None}", in_site);
  submit("in-a", "a", 2, 100);
  submit("in-b", "b", 2, 200);
  submit("head-a", "a", 4, 900);
  ASSERT_EQ(running(), "head-a in-a in-b");
  submit("head-b", "b", 4, 50);
  submit("next-a", "a", 4, 50);
  EXPECT_EQ(promised("head-b"), 200);
  EXPECT_EQ(promised("next-a"), 900);
  wait_until(101);
  submit("long", "guest", 2, 500);
  submit("short", "guest", 2, 90);
  EXPECT_EQ(running(), "head-a in-b short");
  wait_until(201);
  EXPECT_EQ(running(), "head-a head-b");
}

TEST_F(Promising, AHeadThatBorrowsBindsBorrowersAndOnlyOwnersThatYield) {
  create("Cohort", "site", yaml("metadata: {annotations: {oncue/backfill: Easy}}"));
  add_queue("big", 2, "{}", in_site);
  add_queue("owner", 4, "{}", in_site);
  add_queue("yielding", 2, "{oncue/yield-after: 10s}", in_site);
  submit("first", "big", 1, 100);
  submit("head", "big", 8, 50);
  EXPECT_THAT(why_waiting("head"), testing::StartsWith("Expected to start by " + format_time(at(100))));
  submit("borrows", "owner", 5, 500);
  wait_until(10);
  submit("yields", "yielding", 1, 500);
  EXPECT_EQ(running(), "first");
  submit("owns", "owner", 1, 200);
  EXPECT_EQ(running(), "first owns");
  EXPECT_EQ(promised("head"), 210);
}

TEST_F(Promising, AnOwnerThatYieldsLetsTheBorrowerFinishButNotOneWithoutALimit) {
  add_queue("big", 2, easy, in_site);
  add_queue("owner", 4, "{oncue/yield-after: 10s}",
            "{cohortName: site, preemption: {reclaimWithinCohort: Any}}");
  submit("first", "big", 1, 100);
  submit("head", "big", 6, 50);
  submit("endless", "big", 6, no_limit);
  wait_until(10);
  submit("own", "owner", 1, 500);
  wait_until(149);
  EXPECT_EQ(running(), "head");
  wait_until(152);
  EXPECT_EQ(running(), "own");
}

TEST_F(Promising, AnAgedHeadKeepsNobodyFromPreempting) {
  add_queue("main", 4, "{oncue/backfill: Easy, oncue/ageing-step: 1s}",
            "{preemption: {withinClusterQueue: LowerPriority}}");
  submit("first", "main", 4, 1000);
  submit("aged", "main", 4, 50);
  wait_until(200);
  submit("urgent", "main", 4, 2000, high);
  wait(Seconds(1));
  EXPECT_EQ(running(), "urgent");
}

TEST_F(Promising, AnOwnerDoesNotTakeWhatAnotherOwnerCannotReclaim) {
  create("Cohort", "site", yaml("metadata: {annotations: {oncue/backfill: Easy}}"));
  for (const auto* name : {"a", "b"}) add_queue(name, 4, "{}", in_site);
  add_queue("guest", 0, "{}", in_site);
  submit("borrower", "guest", 4, 900);
  submit("first", "a", 2, 100);
  submit("head", "a", 4, 50);
  submit("other", "b", 2, 500);
  wait_until(101);
  EXPECT_EQ(running(), "borrower head");
}

TEST_F(Promising, AgeingRaisesAPlaceInLineButGivesNoRightToPreempt) {
  add_queue("main", 4, "{oncue/ageing-step: 1s, oncue/min-run-time: 1m}",
            "{preemption: {withinClusterQueue: LowerPriority}}");
  submit("first", "main", 4, 200, high);
  submit("old", "main", 4, 50);
  wait_until(99);
  submit("soon", "main", 4, 50, high);
  wait_until(101);
  submit("late", "main", 4, 50, high);
  wait_until(201);
  EXPECT_EQ(running(), "soon");
  wait_until(252);
  EXPECT_EQ(running(), "old");
  EXPECT_FALSE(find_condition(workload_of("first")->status.conditions, names::preempted));
}

}  // namespace
}  // namespace oncue::test
