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

  /// It leaves them inadmissible.
  std::vector<std::string> heads() {
    std::vector<std::string> names;
    for (; queue.head(); queue.pending_queue.skip(1)) names.push_back(queue.head()->ticket.key.name);
    return names;
  }
};

TEST_F(RequeuerTest, AReleaseRequeuesThoseThatNeverFitOnlyWhereTheirTurnsCount) {
  EXPECT_THAT(heads(), testing::IsEmpty());
  requeuer.on(QuotaReleased{queue.tree});
  EXPECT_THAT(heads(), testing::ElementsAre("fits-later"));
  add_queue("other", 0, "{cohortName: all}");
  put(make<ClusterQueue>("main", cpu_queue(4, "{cohortName: all}")));
  requeuer.on(QuotaReleased{queue.tree});
  EXPECT_THAT(heads(), testing::ElementsAre("fits-later", "too-large"));
}

TEST_F(RequeuerTest, AnEditOfTheQueueOrTheNamespaceRequeuesAll) {
  requeuer.on(NamespaceRelabelled{"elsewhere"});
  EXPECT_THAT(heads(), testing::IsEmpty());
  requeuer.on(NamespaceRelabelled{"default"});
  EXPECT_EQ(heads().size(), 2U);
  cycle("main");
  requeuer.on(QueueEdited{&queue});
  EXPECT_EQ(heads().size(), 2U);
  EXPECT_THAT(requeuer.take_due(), testing::ElementsAre(&queue));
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
  EXPECT_FALSE(requeuer.has_due());
  requeuer.on(AdmissionBlocked{});
  requeuer.on(AllPodsReady{});
  EXPECT_THAT(requeuer.take_due(), testing::ElementsAre(&queue));
}

}  // namespace
}  // namespace oncue::test
