#include "core/model/selector.hpp"
#include "testing/objects.hpp"
#include "tests/core/support/property.hpp"

namespace oncue::test {
namespace {

std::string canonical(const char* text) {
  const auto amount = Quantity::parse(text);
  return amount ? amount->text() : "refused";
}

TEST(Quantity, ReadsEveryNotation) {
  for (const auto& [text, expected] : std::map<const char*, const char*>{{"0.5", "500m"},
                                                                         {"+1.5Gi", "1536Mi"},
                                                                         {"1e3", "1k"},
                                                                         {"12E-1", "1200m"},
                                                                         {"1E", "1E"},
                                                                         {".1u", "100n"},
                                                                         {"1e-20", "1n"},
                                                                         {"-2", "-2"},
                                                                         {"1024", "1024"},
                                                                         {"8Ei", "9223372036854775807"},
                                                                         {"1e999", "9223372036854775807"}}) {
    EXPECT_EQ(canonical(text), expected) << text;
  }
}

TEST(Quantity, RefusesWhatKubernetesRefuses) {
  for (const auto* text : {"", ".", "4GB", "1 Gi", "1.2.3", "1e", "Gi", "--1", "1K", "0x10"})
    EXPECT_EQ(canonical(text), "refused") << text;
}

TEST(Quantity, HoldsAnExaOfCoresExactlyAndSaturatesBeyond) {
  const auto exa = *Quantity::parse("1E");
  EXPECT_EQ((exa + Quantity::thousandths(1) - exa).text(), "1m");
  EXPECT_EQ(exa * INT64_MAX + exa, Quantity::unbounded());
  EXPECT_EQ(exa * exa * exa, Quantity::unbounded());
}

TEST(Quantity, PrintsWhatItReadsBack) {
  EXPECT_TRUE(rc::check([](std::int32_t count) {
    const auto amount =
        Quantity::thousandths(count) * (std::int64_t{draw(0, 1) == 0 ? 1 : 1000} << draw(0, 30));
    RC_ASSERT(Quantity::parse(amount.text()) == amount);
  }));
}

TEST(Quantity, AddsAndMultipliesLikeIntegers) {
  EXPECT_TRUE(rc::check([](std::int32_t left, std::int32_t right) {
    RC_ASSERT(Quantity::thousandths(left) + Quantity::thousandths(right) ==
              Quantity::thousandths(std::int64_t{left} + right));
    RC_ASSERT(Quantity::thousandths(left) * Quantity::of(right) ==
              Quantity::thousandths(std::int64_t{left} * right));
  }));
}

TEST(Selector, ReadsTheQueryNotation) {
  const Labels labels{{"team", "blue"}, {"size", "8"}};
  for (const auto* text : {"", "team=blue", "team in (red, blue),!absent", "size>7,absent!=x", "team"}) {
    EXPECT_TRUE(LabelSelector::parse(text).value().selects(labels)) << text;
  }
  for (const auto* text : {"team==red", "team notin (blue)", "!team", "size<8"}) {
    EXPECT_FALSE(LabelSelector::parse(text).value().selects(labels)) << text;
  }
  for (const auto* text : {"team in blue", "=x", "a=b c=d", "a,"})
    EXPECT_FALSE(LabelSelector::parse(text)) << text;
}

}  // namespace
}  // namespace oncue::test
