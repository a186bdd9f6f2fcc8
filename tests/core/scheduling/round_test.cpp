#include "core/scheduling/cycle/round.hpp"

#include <gmock/gmock.h>

#include "random_history.hpp"
#include "tests/core/support/property.hpp"

namespace oncue::test {
namespace {

/// The model: every round is played, every head is nominated, and every search for victims is carried out.
std::vector<HeadEntry> plain_round(CohortTree& tree, const CycleContext& context,
                                   const RoundOutlook& /*outlook*/) {
  std::vector<HeadEntry> entries;
  for (auto* queue : tree.queues()) {
    const auto* head = queue->preemptor ? nullptr : queue->head();
    if (head) entries.push_back({queue, head, context.nominate(context.state_for(*queue, *head))});
  }
  return entries;
}

std::vector<std::string> history_with(const RoundSource& source, unsigned seed, int& rounds) {
  const auto counted = [&](CohortTree& tree, const CycleContext& context, const RoundOutlook& outlook) {
    auto entries = source(tree, context, outlook);
    rounds += entries.empty() ? 0 : 1;
    return entries;
  };
  const auto make_scheduler = [&](const Configuration& configuration) {
    return std::make_unique<Scheduler>(configuration, default_filters(), counted);
  };
  return RandomHistory(seed, make_scheduler).log;
}

TEST(Rounds, ThatAreSkippedChangeNoDecision) {
  int played = 0;
  int in_the_model = 0;
  std::ptrdiff_t evictions = 0;
  EXPECT_TRUE(rc::check([&] {
    const auto seed =
        static_cast<unsigned>(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::inRange(0, 1 << 30))));
    const auto log = history_with(next_round, seed, played);
    const auto model = history_with(plain_round, seed, in_the_model);
    const auto [ours, theirs] = std::ranges::mismatch(log, model);
    RC_LOG() << "after " << (ours - log.begin()) << " lines";
    RC_ASSERT(std::vector(ours, std::min(ours + 4, log.end())) ==
              std::vector(theirs, std::min(theirs + 4, model.end())));
    evictions += std::ranges::count_if(log, [](const std::string& line) { return line.starts_with("evict"); });
  }));
  EXPECT_GT(evictions, 300);
  EXPECT_LT(2 * played, in_the_model);
}

}  // namespace
}  // namespace oncue::test
