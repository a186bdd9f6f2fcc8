#include "core/scheduling/preemption/victims.hpp"

#include "core/scheduling/filters.hpp"
#include "random_tree.hpp"

namespace oncue::test {
namespace {

TEST(Victims, AreEnoughAndNoneCanBeSpared) {
  int preemptions = 0;
  EXPECT_TRUE(rc::check([&] {
    RandomTree world;
    Configuration configuration;
    if (draw(0, 1) == 0)
      configuration.fair_sharing = {
          {PreemptionStrategy::LessThanOrEqualToFinalShare, PreemptionStrategy::LessThanInitialShare}};
    auto& queue = world.any_queue();
    const int cores = draw(1, 6);
    const auto preemptor = pending_workload("preemptor", queue.name, nullptr, {draw(1, 4)});
    const UsageOf no_usage;
    const auto filters = default_filters();
    const auto claims = world.tree->claims(cpu_admission(queue.name, cores));
    std::vector<const Reservation*> victims;
    for (const auto& victim : find_victims(
             {preemptor, queue, world.node_cache, configuration, no_usage, filters}, {claims, {Slot{}}}))
      victims.push_back(victim.reservation);
    RC_ASSERT(world.tree->planned.available(queue.account, {}) ==
              world.tree->actual.available(queue.account, {}));
    if (victims.empty()) return;
    ++preemptions;
    RC_ASSERT(world.has_room_by_recount(queue, cores, victims));
    for (const auto* spared : victims) {
      auto fewer = victims;
      std::erase(fewer, spared);
      // The preemptor may have been admitted only on the condition that it does not borrow.
      auto used = Quantity::of(cores);
      for (const auto& [key, reservation] : queue.reservations)
        used += contains(fewer, &reservation) ? Quantity{} : reservation.claims.at({});
      const bool would_borrow = !configuration.fair_sharing && spared->queue == &queue &&
                                used > world.tree->actual.quota(queue.account, {});
      RC_ASSERT(would_borrow || !world.has_room_by_recount(queue, cores, fewer));
    }
  }));
  EXPECT_GT(preemptions, 20);
}

}  // namespace
}  // namespace oncue::test
