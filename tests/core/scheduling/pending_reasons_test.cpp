#include "core/scheduling/pending_reasons.hpp"

#include <gmock/gmock.h>

#include "parts.hpp"

namespace oncue::test {
namespace {

class PendingReasonsTest : public SchedulerParts {
 public:
  PendingReasons reasons{catalog, cache, limits};
  ClusterQueueState& queue = add_queue("main", 4, "{queueingStrategy: StrictFIFO}");

  std::vector<Decision> report() {
    auto decisions = cycle("main");
    reasons.report(queue, decisions);
    return decisions;
  }
};

TEST_F(PendingReasonsTest, TheHeadGetsItsOwnReasonAndTheRestAreBehindIt) {
  start("running", "main", 3);
  submit("head", "main", 4);
  submit("next", "main", 1);
  const auto decisions = report();
  ASSERT_EQ(spelled(decisions), "Unfit head, Unfit next");
  EXPECT_EQ(describe(*std::get<Unfit>(decisions[0]).reason),
            "couldn't assign flavors to pod set main: insufficient unused quota for cpu in flavor standard");
  EXPECT_EQ(describe(*std::get<Unfit>(decisions[1]).reason),
            "Waiting behind other workloads in ClusterQueue main");
}

TEST_F(PendingReasonsTest, TheLiveReasonHasTheAmountAndTheHead) {
  start("first", "main", 2);
  start("second", "main", 1);
  const auto& head = submit("head", "main", 4);
  const auto& next = submit("next", "main", 1);
  report();
  EXPECT_THAT(describe(live_reason(queue, head, context())), testing::EndsWith("3 more needed"));
  EXPECT_EQ(describe(live_reason(queue, next, context())),
            "Waiting behind workload default/head in ClusterQueue main");
  cache.update(key("second"), {});
  EXPECT_THAT(describe(live_reason(queue, head, context())), testing::EndsWith("2 more needed"));
}

TEST_F(PendingReasonsTest, AnotherAmountIsNotWorthAWrite) {
  start("first", "main", 2);
  start("second", "main", 1);
  submit("head", "main", 4);
  EXPECT_EQ(spelled(report()), "Unfit head");
  cache.update(key("second"), {});
  EXPECT_EQ(spelled(report()), "");
}

TEST_F(PendingReasonsTest, WorkloadsThatNoCycleSeesAreToldOnce) {
  start("running", "main", 1);
  submit("lost", "absent", 1);
  for (const auto* expected : {"Unfit lost, Restate running", ""}) {
    std::vector<Decision> decisions;
    reasons.recheck_all();
    reasons.report_rechecked(decisions);
    EXPECT_EQ(spelled(decisions), expected);
  }
}

}  // namespace
}  // namespace oncue::test
