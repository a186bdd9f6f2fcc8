#include "core/quota/share.hpp"

#include <gtest/gtest.h>

namespace oncue::test {
namespace {

TEST(Share, ComparesExactly) {
  const auto third = [](std::int64_t scale, const char* weight) {
    return Share{Quantity::of(scale), Quantity::of(3 * scale), *Quantity::parse(weight)};
  };
  EXPECT_EQ(third(1, "1"), third(1'000'000'007, "1"));
  EXPECT_LT(third(1, "1.000000001"), third(7, "1"));
  EXPECT_LT(third(1, "1n"), third(1, "0"));
  EXPECT_LT((Share{.weight = {}}), third(1, "1"));
  EXPECT_EQ(third(1, "2").rounded(), 167);
  EXPECT_EQ(third(1, "0").rounded(), INT64_MAX);
}

}  // namespace
}  // namespace oncue::test
