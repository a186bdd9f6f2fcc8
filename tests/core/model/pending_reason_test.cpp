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

TEST(PendingReason, ThatIsStoredNamesAllThatMayBeShort) {
  const reason::AwaitingRoom room{{{"leader", {reason::FlavorFull{"plain", {"cpu", "memory"}}}},
                                   {"workers", {reason::FlavorFull{"h100", {"gpu"}, 4, "rack"}}},
                                   {"workers", {reason::FlavorFull{"site", {"licence"}}}}},
                                  true};
  EXPECT_EQ(
      describe(room),
      "couldn't assign flavors to pod set leader: insufficient unused quota for cpu or memory in flavor plain; "
      "or to pod set workers: insufficient unused quota for gpu in flavor h100 (or no room on its nodes for 4 "
      "pod(s) in one rack); or insufficient unused quota for licence in flavor site; or other workloads go "
      "first");
}

}  // namespace
}  // namespace oncue::test
