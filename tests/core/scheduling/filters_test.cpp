#include "core/scheduling/filters.hpp"

#include <gmock/gmock.h>

#include "core/model/all_kinds.hpp"
#include "core/scheduling/scheduler.hpp"
#include "parts.hpp"

namespace oncue::test {
namespace {

/// A whole Scheduler, with one ClusterQueue of 4 cores and further filters.
class FiltersTest : public testing::Test {
 public:
  Configuration configuration;
  Filters filters = default_filters();
  std::optional<Scheduler> scheduler;
  const Time start{Seconds(1000)};

  void begin() {
    scheduler.emplace(configuration, filters);
    scheduler->observe({share(make<Namespace>("default"))}, start);
    scheduler->observe({share(make<ResourceFlavor>("standard"))}, start);
    scheduler->observe({share(make<LocalQueue>("main", leading_to("main")))}, start);
    scheduler->observe(
        {share(make<ClusterQueue>("main", cpu_queue(4, "{preemption: {withinClusterQueue: LowerPriority}}")))},
        start);
  }

  void submit(const std::string& name, int cores, int priority) {
    scheduler->update({"default", name},
                      pending_workload(name, "main", cpu_footprint(cores), {priority, {}, ++arrivals_}));
  }

 private:
  std::uint64_t arrivals_ = 0;
};

TEST_F(FiltersTest, AProtectedVictimIsPreemptedWhenItsProtectionEnds) {
  filters.victims.emplace_back([](const CycleState& cycle, const Reservation& candidate) {
    const Time until = candidate.workload.reserved_at + Seconds(60);
    return cycle.now < until ? std::optional(Protection{until}) : std::nullopt;
  });
  for (const bool fair_sharing : {false, true}) {
    if (fair_sharing) configuration.fair_sharing = {{PreemptionStrategy::LessThanOrEqualToFinalShare}};
    begin();
    submit("low", 4, 0);
    EXPECT_EQ(spelled(scheduler->decide(start).decisions), "Reserve low");
    submit("high", 4, 9);
    const auto output = scheduler->decide(start + Seconds(10));
    EXPECT_EQ(spelled(output.decisions), "Unfit high");
    ASSERT_EQ(output.next_run, start + Seconds(60));
    EXPECT_EQ(spelled(scheduler->decide(*output.next_run).decisions), "Preempt low, Unfit high");
  }
}

TEST_F(FiltersTest, ARejectedWorkloadEvictsNobodyBlocksNobodyAndIsRetried) {
  filters.admission.emplace_back(
      [&](const CycleState& cycle, const Admission&, bool) -> std::optional<Rejection> {
        const Time until = start + Seconds(30);
        if (cycle.pending.rank.priority < 9 || cycle.now >= until) return std::nullopt;
        return Rejection{reason::BackingOff{until}, until};
      });
  begin();
  submit("high", 4, 9);
  submit("low", 4, 0);
  const auto output = scheduler->decide(start);
  EXPECT_EQ(spelled(output.decisions), "Reserve low, Unfit high");
  submit("other-high", 3, 9);
  EXPECT_EQ(spelled(scheduler->decide(start + Seconds(1)).decisions), "Unfit other-high");
  ASSERT_EQ(output.next_run, start + Seconds(30));
  EXPECT_THAT(spelled(scheduler->decide(*output.next_run).decisions), testing::StartsWith("Preempt low"));
}

TEST_F(FiltersTest, RoomThatIsComingIsNotHeldForARejectedWorkload) {
  filters.admission.emplace_back([](const CycleState& cycle, const Admission&, bool) {
    return cycle.pending.ticket.key.name == "rejected" ? std::optional(Rejection{reason::AwaitingPredecessor{}})
                                                       : std::nullopt;
  });
  begin();
  submit("victim", 3, 0);
  EXPECT_EQ(spelled(scheduler->decide(start).decisions), "Reserve victim");
  submit("withdrawn", 4, 9);
  EXPECT_EQ(spelled(scheduler->decide(start).decisions), "Preempt victim, Unfit withdrawn");
  scheduler->update({"default", "withdrawn"}, {});
  submit("rejected", 4, 9);
  submit("small", 1, 0);
  EXPECT_THAT(spelled(scheduler->decide(start).decisions), testing::HasSubstr("Reserve small"));
}

TEST_F(FiltersTest, BlockAdmissionLetsOneWorkloadInAtATime) {
  configuration.wait_for_pods_ready = {.block_admission = true};
  begin();
  submit("first", 1, 0);
  submit("second", 1, 0);
  EXPECT_EQ(spelled(scheduler->decide(start).decisions), "Reserve first, Unfit second");
  scheduler->update({"default", "first"}, reserving_workload("first", "main", 1, {}));
  EXPECT_EQ(spelled(scheduler->decide(start).decisions), "Reserve second");
}

}  // namespace
}  // namespace oncue::test
