#include "core/schema/request_target.hpp"

#include <gmock/gmock.h>

#include "core/common/bad_input.hpp"
#include "core/schema/paths.hpp"

namespace oncue::test {
namespace {

using testing::ElementsAre;

TEST(RequestTarget, DecodesThePathAndTheQuery) {
  const auto target =
      RequestTarget::parse("/apis//batch/a%2Fb/?labelSelector=team+in+%28a%2Bb%29&watch&&limit=5");
  EXPECT_THAT(target.steps, ElementsAre("apis", "batch", "a/b"));
  EXPECT_EQ(target.parameter("labelSelector"), "team in (a+b)");
  EXPECT_EQ(target.number("limit"), 5U);
  EXPECT_THAT(RequestTarget::parse("//api").steps, ElementsAre("api"));
}

TEST(RequestTarget, TakesASelectorThatWasNotEscaped) {
  EXPECT_EQ(RequestTarget::parse("/api?labelSelector=size>7,!x,a=b").parameter("labelSelector"),
            "size>7,!x,a=b");
}

TEST(RequestTarget, RefusesABrokenEscape) {
  for (const auto* text : {"/a%zz", "/a?b=%", "/a?b=%4"})
    EXPECT_THROW(RequestTarget::parse(text), BadInput) << text;
}

TEST(RequestTarget, ReadsBackWhatWasEscaped) {
  const std::string text = "a b/c?d=e&f+g%#é";
  const auto target = RequestTarget::parse("/" + percent_encoded(text) + "?key=" + percent_encoded(text));
  EXPECT_THAT(target.steps, ElementsAre(text));
  EXPECT_EQ(target.parameter("key"), text);
}

}  // namespace
}  // namespace oncue::test
