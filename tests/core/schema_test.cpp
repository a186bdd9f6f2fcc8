#include <gmock/gmock.h>

#include "core/schema/codec.hpp"
#include "core/schema/configuration_file.hpp"
#include "core/schema/yaml.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

ConfigurationFile configured(const std::string& text) {
  return parse_configuration("apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n" + text);
}

TEST(Yaml, ReadsMergeKeysEmptyDocumentsAndWindowsFiles) {
  const auto documents =
      parse_yaml("\xEF\xBB\xBF---\r\n---\r\nbase: &base {a: 1, b: 2}\r\nmore: {<<: *base, b: 3}\r\n");
  ASSERT_EQ(documents.size(), 1);
  EXPECT_EQ(to_text(documents.front()["more"]), R"({"a":1,"b":3})");
}

TEST(Yaml, RefusesWhatWouldBeMisreadOrWouldExplode) {
  EXPECT_THAT([] { yaml("a: 1\nb: 2\na: 3"); },
              ThrowsMessage<BadInput>(HasSubstr("line 3: the key \"a\" appears twice")));
  EXPECT_THAT([] { yaml("&self [*self]"); }, ThrowsMessage<BadInput>(HasSubstr("inside what it stands for")));
  EXPECT_THAT([] { parse_json(std::string(100'000, '[')); }, ThrowsMessage<BadInput>(HasSubstr("levels deep")));
}

TEST(Schema, ARefusalNamesTheFieldAndTheFix) {
  const auto quota_of = [](const char* amount) {
    auto body = cpu_queue(1);
    body["spec"]["resourceGroups"][0]["flavors"][0]["resources"][0]["nominalQuota"] = amount;
    make<ClusterQueue>("queue", body);
  };
  EXPECT_THAT([&] { quota_of("4GB"); },
              ThrowsMessage<BadInput>(AllOf(
                  HasSubstr("spec.resourceGroups[0].flavors[0].resources[0].nominalQuota"), HasSubstr("4Gi"))));
  EXPECT_THAT([] { make<ResourceFlavor>("flavor", yaml("spec: {nodeLabels: {spot: true}}")); },
              ThrowsMessage<BadInput>(
                  HasSubstr("spec.nodeLabels[spot]: Invalid value: true: must be text; put it in quotes")));
}

TEST(Codec, ATemplateKeepsWhatTheModelLacks) {
  const auto job =
      make<Job>("job", cpu_job("main", 1, "spec: {template: {spec: {hostIPC: true, nodeSelector: {a: b}}}}"));
  PodSet pods{.name = "main", .template_ = job.spec.template_};
  pods.template_.spec.node_selector.clear();
  const Workload workload{.spec = {.pod_sets = {pods}}};
  const auto pod = encode(share(workload), Part::AllButStatus)["spec"]["podSets"][0]["template"]["spec"];
  EXPECT_EQ(pod["hostIPC"], true);
  EXPECT_FALSE(pod.contains("nodeSelector"));
}

TEST(ConfigurationFile, HasKueuesDefaults) {
  const auto [configuration, warnings, cluster, sections, text] = configured("fairSharing: {}");
  EXPECT_EQ(configuration.wait_for_pods_ready.value().timeout, std::chrono::minutes(30));
  EXPECT_EQ(configuration.fair_sharing.value().preemption_strategies.size(), 2);
  EXPECT_TRUE(warnings.empty());
}

TEST(ConfigurationFile, WarnsOfWhatItDoesNotActOn) {
  const auto [configuration, warnings, cluster, sections, text] = configured(
      "metrics: {enableClusterQueueResources: false}\nfeatureGates: {DisableWaitForPodsReady: true, Other: "
      "true}");
  EXPECT_FALSE(configuration.wait_for_pods_ready);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("featureGates[Other]"), HasSubstr("metrics")));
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
