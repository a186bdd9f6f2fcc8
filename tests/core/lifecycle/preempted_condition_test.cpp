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

TEST(PreemptedCondition, AnotherEvictionNamesNobody) {
  const auto [uid, cluster_queue] = preemptor_in({.message = "The ClusterQueue is stopped"});
  EXPECT_EQ(uid + cluster_queue, "");
}

}  // namespace
}  // namespace oncue::test
