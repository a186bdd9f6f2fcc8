#include "core/schema/yaml.hpp"

#include <gmock/gmock.h>

#include "core/common/spelling.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

std::string as_json(const std::string& text) try {
  return to_text(parse_yaml_document(text));
} catch (const BadInput& error) {
  return error.what();
}

// The expected values are what kubectl 1.34 makes of the same text.
TEST(Yaml, ScalarsMeanWhatTheyMeanToKubectl) {
  EXPECT_EQ(as_json("[0b101, 0o17, 017, 08, 1_000, 0x1F, -0x1, 1e3, .5, 5., +1, 1.10, !!int '3']"),
            "[5,15,15,8,1000,31,-1,1000,0.5,5,1,1.1,3]");
  EXPECT_EQ(as_json("[1:30, 2026-01-01, 1e, 1.2.3, 1e400, 0x, ._5, !!str 1, '1', !!binary aGk=, 500m]"),
            R"(["1:30","2026-01-01","1e","1.2.3","1e400","0x","._5","1","1","hi","500m"])");
  EXPECT_EQ(as_json(R"({"a": [2.0, 1e3, 0.5]})"), R"({"a":[2,1000,0.5]})");
  EXPECT_EQ(as_json("[yes, No, on, OFF, y, 'yes', ~, Null]"),
            R"([true,false,true,false,true,"yes",null,null])");
  EXPECT_EQ(as_json("{on: 1, 010: 3, 1.50: 4, 'yes': 5, '<<': 6}"),
            R"({"1.5":4,"8":3,"<<":6,"true":1,"yes":5})");
}

TEST(Yaml, WhatIsPrintedReadsTheSame) {
  const auto document = parse_json(R"({"on":"off","010":"1e3","<<":{"n":null},"a: b":["~",1.5]})");
  EXPECT_EQ(parse_yaml_document(to_yaml(document)), document);
}

TEST(Yaml, AMergeYieldsToLaterKeysAndEarlierSources) {
  EXPECT_EQ(as_json("[&b {a: 2, c: 3}, {<<: *b, a: 1}, {<<: [{a: 1}, *b]}, {d: 4, <<: *b}]"),
            R"([{"a":2,"c":3},{"a":1,"c":3},{"a":1,"c":3},{"a":2,"c":3,"d":4}])");
}

TEST(Yaml, WhatCouldBeMisreadIsRefusedWithItsLine) {
  EXPECT_THAT(as_json("b: &b {a: 2}\nc:\n  a: 1\n  <<: *b\n"), HasSubstr("line 4: << also sets \"a\""));
  EXPECT_THAT(as_json("a: 1\nb: 2\na: 3\n"), HasSubstr("line 3: the key \"a\" appears twice"));
  EXPECT_THAT(as_json("{\"a\": 1,\n \"a\": 3}"), HasSubstr("line 2: the key \"a\" appears twice"));
  EXPECT_THAT(as_json("a:\n\tb: 1\n"), HasSubstr("line 2: "));
  EXPECT_THAT(as_json("a: {{ .Values.a }}\n"), HasSubstr("line 1: a key must be text"));
  EXPECT_THAT(as_json("a: 1\nb: \"open\nc: 2\n"), HasSubstr("a quote is never closed"));
  EXPECT_THAT(as_json(", a"), HasSubstr("line 1: "));
  EXPECT_THAT(as_json("&a [*a]"), HasSubstr("inside what it stands for"));
}

TEST(Yaml, NestingAndAliasesAreBounded) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_EQ(as_json(nested(100)), nested(100));
  EXPECT_THAT(as_json(nested(101)), HasSubstr("more than 100 levels"));
  EXPECT_THAT(as_json("a: &a " + nested(60) + "\nb: " + nested(60).insert(60, "*a")),
              HasSubstr("more than 100 levels"));
  std::string long_text = "a: &a " + std::string(100'000, 'x') + "\nb: [*a";
  for (int count = 0; count < 1000; ++count) long_text += ", *a";
  EXPECT_THAT(as_json(long_text + "]"), HasSubstr("line 2: its aliases"));
}

TEST(Yaml, AValueIsFoundByItsPlace) {
  YamlSource source("---\n---\na: 1\n---\nspec:\n  sets:\n    - {}\n    - labels:\n        a.b/c: d\n");
  EXPECT_EQ(source.line_of("0.a"), 3);
  EXPECT_EQ(source.line_of("1.spec.sets[1].labels[a.b/c]"), 9);
  EXPECT_EQ(source.line_of("1.spec.sets[0].absent"), 7);
}

TEST(Spelling, NamesTheNearestOrNone) {
  const std::vector<std::string_view> names{"name", "nominalQuota", "borrowingLimit"};
  for (const auto* slip : {"nominalQouta", "nominal_quota", "NominalQuota", "nomnalQuot"})
    EXPECT_EQ(likely_meant(slip, names), "nominalQuota") << slip;
  EXPECT_EQ(likely_meant("lendingLimit", names), "");
  EXPECT_EQ(likely_meant("type", names), "");
}

}  // namespace
}  // namespace oncue::test
