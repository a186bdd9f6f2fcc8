#include "core/scheduling/queues/tournament.hpp"

#include "random_tree.hpp"

namespace oncue::test {
namespace {

using PairTournament = Tournament<std::pair<int, Account>>;

std::optional<Account> scanned(const CohortTree& tree, Account account,
                               const PairTournament::ScoreOf& score_of) {
  auto winner = tree.queue_at(account) ? std::optional(account) : std::nullopt;
  std::optional<std::pair<int, Account>> least;
  for (const auto child : tree.children(account)) {
    const auto queue = scanned(tree, child, score_of);
    if (!queue || (least && least < score_of(child, *queue))) continue;
    least = score_of(child, *queue);
    winner = queue;
  }
  return winner && score_of(account, *winner) ? winner : std::nullopt;
}

TEST(Tournament, PicksWhatAScanOfTheWholeTreePicks) {
  EXPECT_TRUE(rc::check([] {
    RandomTree world;
    const auto& tree = *world.tree;
    std::map<Account, int> points;
    const PairTournament::ScoreOf score_of = [&](Account branch, Account queue) {
      int sum = 0;
      for (const auto& [account, each] : points) sum += tree.is_within(account, branch) ? each : 0;
      return sum % 5 == 4 ? std::nullopt : std::optional(std::pair(sum, queue));
    };
    PairTournament tournament(tree, score_of);
    for (int step = 0; step < 20; ++step) {
      RC_ASSERT(tournament.winner() == scanned(tree, 0, score_of));
      const auto changed = world.any_queue().account;
      points[changed] = draw(0, 6);
      tournament.update(changed);
    }
  }));
}

}  // namespace
}  // namespace oncue::test
