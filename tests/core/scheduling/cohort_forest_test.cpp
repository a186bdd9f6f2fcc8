#include "core/scheduling/cohort_forest.hpp"

#include <gmock/gmock.h>

#include "parts.hpp"

namespace oncue::test {
namespace {

using CohortForestTest = SchedulerParts;

TEST_F(CohortForestTest, AnEditRebuildsOnlyItsOwnTree) {
  const auto& first = add_queue("first", 1, "{cohortName: shared}");
  const auto& second = add_queue("second", 1, "{cohortName: shared}");
  add_queue("apart", 1);
  EXPECT_EQ(first.tree, second.tree);
  const auto rebuilt = put(make<ClusterQueue>("first", cpu_queue(5, "{cohortName: shared}")));
  EXPECT_TRUE(rebuilt.members.contains({ClusterQueue::kind, {.name = "second"}}));
  EXPECT_FALSE(rebuilt.members.contains({ClusterQueue::kind, {.name = "apart"}}));
  EXPECT_EQ(second.tree->actual.available(second.account, {}), Quantity::of(6));
}

TEST_F(CohortForestTest, AQueueTakesItsReservationsToItsNewTree) {
  add_queue("mover", 2, "{cohortName: old}");
  const auto& left = add_queue("left", 2, "{cohortName: old}");
  const auto& joined = add_queue("joined", 2, "{cohortName: new}");
  start("a", "mover", 3);
  put(make<ClusterQueue>("mover", cpu_queue(2, "{cohortName: new}")));
  EXPECT_EQ(left.tree->actual.available(left.account, {}), Quantity::of(2));
  EXPECT_EQ(joined.tree->actual.available(joined.account, {}), Quantity::of(1));
}

TEST_F(CohortForestTest, ADeletedQueueIsKeptWhileAWorkloadIsInIt) {
  const auto& queue = add_queue("main", 1);
  submit("a", "main", 1);
  put(make<ClusterQueue>("main", cpu_queue(1)), true);
  forest.drop_if_unused("main");
  ASSERT_NE(forest.find("main"), nullptr);
  EXPECT_EQ(*queue.closed, PendingReason{reason::ClusterQueueMissing{"main"}});
  cache.update(key("a"), {});
  forest.drop_if_unused("main");
  EXPECT_EQ(forest.find("main"), nullptr);
}

}  // namespace
}  // namespace oncue::test
