#include "core/validation/configuration_file.hpp"

#include <gmock/gmock.h>

#include "core/common/bad_input.hpp"

namespace oncue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

ConfigurationFile configured(const std::string& text) {
  return parse_configuration("apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n" + text);
}

TEST(ConfigurationFile, HasKueuesDefaults) {
  const auto file = configured("fairSharing: {}");
  EXPECT_EQ(file.configuration.wait_for_pods_ready.value().timeout, std::chrono::minutes(30));
  EXPECT_EQ(file.configuration.fair_sharing.value().preemption_strategies.size(), 2);
  EXPECT_TRUE(file.warnings.empty());
}

TEST(ConfigurationFile, TakesThePodsNamespaceUnlessItNamesOne) {
  const auto file = parse_configuration(default_configuration, "batch");
  EXPECT_EQ(file.configuration.namespace_, "batch");
  EXPECT_EQ(file.cluster.leader_election.resource_namespace, "batch");
  EXPECT_EQ(parse_configuration(file.text, "other").configuration.namespace_, "batch");
}

TEST(ConfigurationFile, WarnsOfWhatItDoesNotActOn) {
  const auto file = configured(
      "metrics: {enableClusterQueueResources: false}\nfeatureGates: {DisableWaitForPodsReady: true, Other: "
      "true}");
  EXPECT_FALSE(file.configuration.wait_for_pods_ready);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("featureGates[Other]"), HasSubstr("metrics")));
}

TEST(ConfigurationFile, RefusesAMisspeltFieldAndFairSharingThatWouldRememberNothing) {
  EXPECT_THAT([] { configured("fairShareing: {}"); },
              ThrowsMessage<BadInput>(HasSubstr("unknown field \"fairShareing\"")));
  for (const auto* text : {"admissionFairSharing: {}", "admissionFairSharing: {usageHalfLifeTime: 0s}"}) {
    EXPECT_THAT([&] { configured(text); },
                ThrowsMessage<BadInput>(HasSubstr("admissionFairSharing.usageHalfLifeTime")));
  }
}

}  // namespace
}  // namespace oncue::test
