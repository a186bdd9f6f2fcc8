#include "core/lifecycle/preempted_condition.hpp"

#include <gmock/gmock.h>

namespace oncue::test {
namespace {

TEST(PreemptedCondition, ThePreemptorIsReadBackFromWhatWasStored) {
  const auto state = preempted_condition({{},
                                          PreemptionReason::InCohortReclamation,
                                          {{"team", "big"}, "uid-big", "", "/all/owner"},
                                          "/all/borrower"});
  EXPECT_EQ(state.reason, "InCohortReclamation");
  const auto [uid, cluster_queue] = preemptor_in({.message = "Previously: " + state.message});
  EXPECT_EQ(uid, "uid-big");
  EXPECT_EQ(cluster_queue, "owner");
}

TEST(PreemptedCondition, ItNamesThePreemptorOnlyInTheVictimsOwnNamespace) {
  const auto message_in = [](const char* name) {
    return preempted_condition({.ticket = {{name, "small"}}, .preemptor = {{"team", "big"}, "1"}}).message;
  };
  EXPECT_THAT(message_in("team"), testing::StartsWith("Preempted to accommodate workload team/big (UID: 1,"));
  EXPECT_THAT(message_in("other"), testing::StartsWith("Preempted to accommodate a workload (UID: 1,"));
}

TEST(PreemptedCondition, AnotherEvictionNamesNobody) {
  const auto [uid, cluster_queue] = preemptor_in({.message = "The ClusterQueue is stopped"});
  EXPECT_EQ(uid + cluster_queue, "");
}

}  // namespace
}  // namespace oncue::test
