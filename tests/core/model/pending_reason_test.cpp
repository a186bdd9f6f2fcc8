#include "core/model/pending_reason.hpp"

#include <gmock/gmock.h>

namespace oncue::test {
namespace {

PendingReason short_of(const std::string& resource, int missing) {
  return reason::NoFlavorFits{
      {{"main",
        {reason::QuotaInUse{"h100", resource, Quantity::of(missing)}, reason::AffinityMismatch{"a100"}}}}};
}

TEST(PendingReason, IsWordedAsClientsOfKueueExpect) {
  const auto condition = as_condition(short_of("cpu", 3));
  EXPECT_EQ(condition.reason, "Pending");
  EXPECT_EQ(condition.message,
            "couldn't assign flavors to pod set main: insufficient unused quota for cpu in flavor h100, 3 more "
            "needed, flavor a100 doesn't match node affinity");
  EXPECT_EQ(as_condition(reason::LocalQueueMissing{"main"}).reason, "Inadmissible");
}

TEST(PendingReason, AmountsAndTheHeadAreNoNewCause) {
  EXPECT_TRUE(same_cause(short_of("cpu", 3), short_of("cpu", 9)));
  EXPECT_FALSE(same_cause(short_of("cpu", 3), short_of("memory", 3)));
  EXPECT_TRUE(same_cause(reason::Behind{{"team", "a"}, "main"}, reason::Behind{{"team", "b"}, "main"}));
  EXPECT_FALSE(same_cause(reason::LocalQueueMissing{"a"}, reason::LocalQueueMissing{"b"}));
  EXPECT_FALSE(same_cause(reason::LocalQueueMissing{"a"}, reason::LocalQueueStopped{"a"}));
}

}  // namespace
}  // namespace oncue::test
