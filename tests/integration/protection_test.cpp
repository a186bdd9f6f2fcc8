// Minimum run times, and the notice of a preemption.

#include "core/common/lookup.hpp"
#include "tests/support/timed_test.hpp"

namespace oncue::test {
namespace {

class Protecting : public TimedQueues {
 public:
  static constexpr auto by_priority = "{preemption: {withinClusterQueue: LowerPriority}}";
  static constexpr auto reclaiming = "{cohortName: site, preemption: {reclaimWithinCohort: Any}}";

  /// What the Job's only Pod has been told.
  std::string stop_time_on(const std::string& job) const {
    for (const auto& pod : all<Pod>()) {
      if (pod->metadata.controller()->name == job)
        return value_of(pod->metadata.annotations, names::preemption_time_annotation);
    }
    return "no Pod";
  }
};

TEST_F(Protecting, ThePreemptorIsWokenWhenTheMinimumRunTimeEndsAlsoAfterARestart) {
  add_queue("main", 4, "{oncue/min-run-time: 1m}", by_priority);
  submit("victim", "main", 3, no_limit);
  wait_until(10);
  submit("urgent", "main", 4, no_limit, high);
  EXPECT_THAT(why_waiting("urgent"),
              testing::HasSubstr("which cannot be preempted before " + format_time(at(60))));
  restart_controllers();
  wait_until(59);
  EXPECT_EQ(running(), "victim");
  wait_until(61);
  EXPECT_EQ(running(), "urgent");
}

TEST_F(Protecting, AnUnprotectedVictimIsTakenInstead) {
  add_queue("main", 4, "{oncue/min-run-time: 1m}", by_priority);
  submit("old", "main", 2, no_limit);
  wait_until(60);
  submit("new", "main", 2, no_limit);
  submit("urgent", "main", 2, no_limit, high);
  wait(Seconds(1));
  EXPECT_EQ(running(), "new urgent");
}

TEST_F(Protecting, FreshBorrowersDoNotKeepAnOwnerWaiting) {
  add_queue("owner", 4, "{}", reclaiming);
  add_queue("guest", 0, "{oncue/min-run-time: 1h, oncue/min-borrowed-run-time: 1m}", "{cohortName: site}");
  submit("borrower", "guest", 2, no_limit);
  wait_until(30);
  submit("own", "owner", 4, no_limit);
  submit("fresh", "guest", 2, no_limit);
  submit("brief", "guest", 2, 20);
  EXPECT_EQ(running(), "borrower brief");
  wait_until(61);
  EXPECT_EQ(running(), "own");
  EXPECT_EQ(evictions("fresh"), 0);
}

TEST_F(Protecting, AVictimIsToldWhenItWillBeStoppedAndKeepsThatTimeOverARestart) {
  add_queue("main", 4, "{oncue/preemption-notice: 5m}", by_priority);
  submit("victim", "main", 4, no_limit);
  submit("urgent", "main", 4, no_limit, high);
  EXPECT_EQ(stop_time_on("victim"), format_time(at(300)));
  wait_until(100);
  restart_controllers();
  wait_until(299);
  EXPECT_EQ(running(), "victim");
  std::set<std::string> told;
  for (const auto& event : all<Event>()) {
    if (event->reason == names::preemption_notice) told.insert(event->involved_object.kind);
  }
  EXPECT_THAT(told, testing::ElementsAre("Job", "Workload"));
  wait_until(301);
  EXPECT_EQ(running(), "urgent");
  const auto& conditions = workload_of("victim")->status.conditions;
  EXPECT_EQ(if_true(conditions, names::preempted)->reason, "InClusterQueue");
  EXPECT_FALSE(find_condition(conditions, names::preemption_notice));
}

TEST_F(Protecting, ANoticeIsWithdrawnIfThePreemptorGoesOrFindsOtherRoom) {
  add_queue("main", 8, "{oncue/preemption-notice: 5m}", by_priority);
  submit("other", "main", 4, 100, high);
  submit("victim", "main", 4, no_limit);
  submit("deleted", "main", 4, no_limit, high);
  must(client->remove("Job", "deleted"));
  EXPECT_EQ(stop_time_on("victim"), "");
  submit("urgent", "main", 4, no_limit, high);
  EXPECT_NE(stop_time_on("victim"), "");
  wait_until(900);
  EXPECT_EQ(running(), "urgent victim");
  EXPECT_EQ(stop_time_on("victim"), "");
  EXPECT_EQ(evictions("victim"), 0);
}

}  // namespace
}  // namespace oncue::test
