#include "core/scheduling/requeuer.hpp"

#include <gmock/gmock.h>

#include "parts.hpp"

namespace oncue::test {
namespace {

class RequeuerTest : public SchedulerParts {
 public:
  ClusterQueueState& queue = add_queue("main", 4);

  RequeuerTest() {
    start("running", "main", 4);
    submit("fits-later", "main", 2);
    submit("too-large", "main", 9);
    cycle("main");
  }

  std::vector<std::string> heads() const {
    std::vector<std::string> names;
    for (const auto* head : queue.pending_queue.heads()) names.push_back(head->ticket.key.name);
    return names;
  }
};

TEST_F(RequeuerTest, AReleaseRequeuesOnlyThoseThatItCanHelp) {
  requeuer.on(QuotaReleased{queue.tree, {{"memory", Quantity::of(1)}}});
  EXPECT_THAT(heads(), testing::IsEmpty());
  requeuer.on(QuotaReleased{queue.tree, {{"cpu", Quantity::of(1)}}});
  EXPECT_THAT(heads(), testing::ElementsAre("fits-later"));
}

TEST_F(RequeuerTest, AnEditOfTheQueueOrTheNamespaceRequeuesAll) {
  requeuer.on(NamespaceRelabelled{"elsewhere"});
  EXPECT_THAT(heads(), testing::IsEmpty());
  requeuer.on(NamespaceRelabelled{"default"});
  EXPECT_EQ(heads().size(), 2U);
  cycle("main");
  requeuer.on(QueueEdited{&queue});
  EXPECT_EQ(heads().size(), 2U);
  EXPECT_THAT(requeuer.take_due(), testing::ElementsAre("main"));
}

TEST_F(RequeuerTest, ATimerRequeuesAtItsTimeAndOnce) {
  requeuer.on(RetryAt{&queue, now + Seconds(5)});
  requeuer.run_timers(now + Seconds(4));
  EXPECT_THAT(heads(), testing::IsEmpty());
  EXPECT_EQ(requeuer.next_timer(), now + Seconds(5));
  requeuer.run_timers(now + Seconds(5));
  EXPECT_THAT(heads(), testing::ElementsAre("fits-later"));
  EXPECT_FALSE(requeuer.next_timer());
  EXPECT_THROW(requeuer.on(RetryAt{&queue, now + Seconds(5)}), std::logic_error);
}

TEST_F(RequeuerTest, ReadyPodsMatterOnlyAfterAnAdmissionWasBlocked) {
  requeuer.on(AllPodsReady{});
  EXPECT_THAT(requeuer.due(), testing::IsEmpty());
  requeuer.on(AdmissionBlocked{});
  requeuer.on(AllPodsReady{});
  EXPECT_THAT(requeuer.due(), testing::ElementsAre("main"));
}

}  // namespace
}  // namespace oncue::test
