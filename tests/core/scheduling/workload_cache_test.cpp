#include "core/scheduling/workload_cache.hpp"

#include <gmock/gmock.h>

#include "parts.hpp"

namespace oncue::test {
namespace {

class WorkloadCacheTest : public SchedulerParts {
 public:
  ClusterQueueState& queue = add_queue("main", 4);

  template <class Event>
  std::vector<Event> events() {
    std::vector<Event> found;
    cache.drain_events([&](CacheEvent& event) {
      if (auto* typed = std::get_if<Event>(&event)) found.push_back(std::move(*typed));
    });
    return found;
  }
};

TEST_F(WorkloadCacheTest, AReservationMovesAWorkloadFromPendingToTheLedger) {
  cache.apply(Reserve{submit("a", "main", 3).ticket, cpu_admission("main", 3)});
  EXPECT_EQ(queue.head(), nullptr);
  EXPECT_EQ(queue.totals.pending, 0);
  EXPECT_EQ(queue.totals.admitted, 1);
  EXPECT_EQ(queue.tree->actual.available(queue.account, {}), Quantity::of(1));
  EXPECT_TRUE(cache.is_used("standard"));
}

TEST_F(WorkloadCacheTest, OnlyTheEndOfAReservationReleasesQuota) {
  start("a", "main", 3);
  auto same = *cache.at(key("a")).reserving();
  same.pods_ready = false;
  cache.update(key("a"), same);
  EXPECT_TRUE(events<QuotaReleased>().empty());
  EXPECT_EQ(cache.unready(), 1);
  cache.update(key("a"), {});
  EXPECT_EQ(events<QuotaReleased>().size(), 1U);
  EXPECT_EQ(cache.unready(), 0);
  EXPECT_FALSE(cache.is_used("standard"));
}

TEST_F(WorkloadCacheTest, AnEvictionThatIsNotStoredYetSurvivesNewsOfTheReservation) {
  start("a", "main", 3);
  const auto stored = *cache.at(key("a")).reserving();
  cache.apply(Preempt{stored.ticket});
  cache.update(key("a"), stored);
  EXPECT_EQ(queue.evicting.size(), 1U);
  EXPECT_EQ(queue.tree->planned.available(queue.account, {}), Quantity::of(4));
  EXPECT_EQ(queue.tree->actual.available(queue.account, {}), Quantity::of(1));
}

TEST_F(WorkloadCacheTest, APendingWorkloadFollowsItsLocalQueue) {
  submit("a", "later", 1);
  EXPECT_EQ(cache.at(key("a")).queue, nullptr);
  put(make<LocalQueue>("later", leading_to("main")));
  cache.follow_local_queue(key("later"));
  EXPECT_EQ(queue.totals.pending, 1);
  EXPECT_EQ(events<CountsChanged>().at(0).local_queue, key("later"));
}

TEST_F(WorkloadCacheTest, RefusesADecisionThatWouldBreakAnInvariant) {
  start("a", "main", 3);
  auto ticket = submit("b", "main", 2).ticket;
  EXPECT_THROW(cache.apply(Preempt{ticket}), std::logic_error) << "it holds no quota";
  ++ticket.revision;
  EXPECT_THROW(cache.apply(Reserve{ticket, cpu_admission("main", 1)}), std::logic_error) << "another revision";
  --ticket.revision;
  EXPECT_THROW(cache.apply(Reserve{ticket, cpu_admission("main", 2)}), std::logic_error) << "over quota";
}

}  // namespace
}  // namespace oncue::test
