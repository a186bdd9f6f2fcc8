#include "random_tree.hpp"

namespace oncue::test {
namespace {

TEST(Ledger, AgreesWithAPlainRecountAsWorkComesAndGoes) {
  EXPECT_TRUE(rc::check([] {
    RandomTree world;
    for (int round = 0; round < 10; ++round) {
      auto& queue = world.any_queue();
      const int cores = draw(1, 8);
      const auto claims = world.tree->claims(cpu_admission(queue.name, cores));
      RC_ASSERT(world.tree->actual.fits(queue.account, claims) == world.has_room_by_recount(queue, cores));
      if (!queue.reservations.empty()) remove_reservation(queue, Key(queue.reservations.begin()->first));
    }
  }));
}

TEST(Ledger, TheCeilingIsWhatAnEmptyTreeOffers) {
  EXPECT_TRUE(rc::check([] {
    RandomTree world;
    for (auto& [name, queue] : world.queues) {
      while (!queue.reservations.empty()) remove_reservation(queue, Key(queue.reservations.begin()->first));
    }
    const auto account = world.any_queue().account;
    RC_ASSERT(world.tree->actual.ceiling(account, {}) == world.tree->actual.available(account, {}));
  }));
}

}  // namespace
}  // namespace oncue::test
