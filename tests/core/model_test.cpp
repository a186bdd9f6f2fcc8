#include "core/jobs/job_workload.hpp"
#include "core/model/selector.hpp"
#include "testing/objects.hpp"
#include "tests/core_support/property.hpp"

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

TEST(Time, ReadsZonesAndDurations) {
  EXPECT_EQ(format_time(*parse_time("2026-03-01T01:30:00.25+02:00")), "2026-02-28T23:30:00Z");
  EXPECT_FALSE(parse_time("2026-02-30T00:00:00Z"));
  EXPECT_FALSE(parse_time("2026-02-01"));
  EXPECT_EQ(parse_duration("1h30m0.5s"), Duration(5'400'500));
  EXPECT_FALSE(parse_duration("30"));
}

TEST(Time, BackoffDoublesUpToItsBound) {
  EXPECT_EQ(backoff(Seconds(60), Seconds(1800), 3), Seconds(240));
  EXPECT_EQ(backoff(Seconds(60), Seconds(1800), 1000), Seconds(1800));
  EXPECT_EQ(backoff(Seconds(0), Seconds(1800), 5), Seconds(0));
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

TEST(JobFacts, CountsFailedIndexesAsDone) {
  auto job =
      make<Job>("job", cpu_job("main", 1, "spec: {parallelism: 4, completions: 6, completionMode: Indexed}"));
  job.status.completed_indexes = "0,2-3";
  EXPECT_EQ(reclaimable_pods(job), 1);
  job.status.failed_indexes = "1,5-9";
  EXPECT_EQ(reclaimable_pods(job), 3);
}

TEST(JobFacts, NamesTheWorkloadByTheDigestThatKueueUses) {
  // printf 'Job\nbatch\ntrain\nuid-train' | sha1sum
  EXPECT_EQ(workload_name(outline_of(share(make<Job>("train", cpu_job("main", 1))), {})), "job-train-3cdf6");
}

}  // namespace
}  // namespace oncue::test
