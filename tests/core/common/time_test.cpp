#include "core/common/time.hpp"

#include <gmock/gmock.h>

namespace oncue::test {
namespace {

TEST(Time, ReadsZonesAndDurations) {
  EXPECT_EQ(format_time(*parse_time("2026-03-01T01:30:00.25+02:00")), "2026-02-28T23:30:00Z");
  EXPECT_FALSE(parse_time("2026-02-30T00:00:00Z"));
  EXPECT_FALSE(parse_time("2026-02-01"));
  EXPECT_EQ(parse_duration("1h30m0.5s"), Duration(5'400'500));
  EXPECT_FALSE(parse_duration("30"));
}

TEST(Time, RefusesWhatOnlyAbseilWouldRead) {
  for (const auto* text : {"infinite-future", "infinite-past", "26-03-01T00:00:00Z", "2026-03-01T00:00:00"})
    EXPECT_FALSE(parse_time(text)) << text;
  for (const auto* text : {"inf", "-inf", "-1s", "", "3000000h"}) EXPECT_FALSE(parse_duration(text)) << text;
  EXPECT_EQ(parse_duration("1500µs"), Duration(2));
  EXPECT_EQ(format_time(*parse_time("0001-01-01T00:00:00Z")), "0001-01-01T00:00:00Z");
}

TEST(Time, BackoffDoublesUpToItsBound) {
  EXPECT_EQ(backoff(Seconds(60), Seconds(1800), 3), Seconds(240));
  EXPECT_EQ(backoff(Seconds(60), Seconds(1800), 1000), Seconds(1800));
  EXPECT_EQ(backoff(Seconds(0), Seconds(1800), 5), Seconds(0));
}

}  // namespace
}  // namespace oncue::test
