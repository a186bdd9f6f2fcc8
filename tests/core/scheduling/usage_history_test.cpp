#include "core/scheduling/queues/usage_history.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace oncue::test {
namespace {

class PastUse : public testing::Test {
 public:
  AdmissionFairSharing settings{.usage_half_life_time = std::chrono::hours(1),
                                .usage_sampling_interval = Seconds(1)};
  ConsumedUsage usage;

  void run(int samples, const Resources& running) {
    for (int count = 0; count < samples; ++count)
      usage = sampled(usage, running, usage.last_update + settings.usage_sampling_interval, settings);
  }
};

TEST_F(PastUse, AddsUpHoweverLittleOneSampleAdds) {
  run(3600, {{"gpu", Quantity::of(2)}, {"cpu", Quantity::thousandths(10)}});
  EXPECT_NEAR(usage.consumed_resources.at("gpu").approximate(), 1, 1e-4);
  EXPECT_NEAR(usage.consumed_resources.at("cpu").approximate(), 0.005, 1e-5);
}

TEST_F(PastUse, AddsUpOverJobsThatEndBetweenSamples) {
  for (int job = 0; job < 100; ++job) {
    add_entry_penalty(usage, {{"gpu", Quantity::of(1)}}, settings);
    run(1, {});
  }
  EXPECT_NEAR(usage.consumed_resources.at("gpu").approximate(), 1 - std::exp2(-100.0 / 3600), 1e-4);
}

TEST_F(PastUse, IsForgottenInTheEnd) {
  settings.usage_sampling_interval = std::chrono::minutes(5);
  run(12, {{"gpu", Quantity::of(2)}});
  run(12 * 24, {});
  EXPECT_TRUE(usage.consumed_resources.empty());
}

}  // namespace
}  // namespace oncue::test
