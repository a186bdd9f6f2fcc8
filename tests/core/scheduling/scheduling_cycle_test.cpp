#include "core/scheduling/cycle/scheduling_cycle.hpp"

#include <gmock/gmock.h>

#include "parts.hpp"

namespace oncue::test {
namespace {

using SchedulingCycleTest = SchedulerParts;

TEST_F(SchedulingCycleTest, OnlyBestEffortFIFOPassesAHeadThatDoesNotFit) {
  add_queue("lax", 4);
  add_queue("strict", 4, "{queueingStrategy: StrictFIFO}");
  for (const std::string queue : {"lax", "strict"}) {
    submit(queue + "-first", queue, 3);
    submit(queue + "-large", queue, 2);
    submit(queue + "-small", queue, 1);
  }
  EXPECT_EQ(spelled(cycle("lax")), "Reserve lax-first, Reserve lax-small");
  EXPECT_EQ(spelled(cycle("strict")), "Reserve strict-first");
}

TEST_F(SchedulingCycleTest, APreemptorIsNamedAndGetsWhatItsVictimFrees) {
  add_queue("owner", 2, "{cohortName: all, preemption: {reclaimWithinCohort: Any}}");
  add_queue("borrower", 2, "{cohortName: all}");
  start("victim", "borrower", 4);
  submit("preemptor", "owner", 2);
  const auto decisions = cycle("owner");
  ASSERT_EQ(spelled(decisions), "Preempt victim");
  const auto& preempt = std::get<Preempt>(decisions.front());
  EXPECT_EQ(preempt.reason, PreemptionReason::InCohortReclamation);
  EXPECT_EQ(preempt.preemptor.uid, "uid-preemptor");
  EXPECT_EQ(preempt.preemptor.queue_path, "/all/owner");
  submit("victim", "borrower", 4, 100);
  EXPECT_EQ(spelled(cycle("owner")), "Reserve preemptor");
}

}  // namespace
}  // namespace oncue::test
