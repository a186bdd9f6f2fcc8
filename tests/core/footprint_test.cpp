#include "core/quota/footprint.hpp"

#include <gmock/gmock.h>

#include "tests/support/objects.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

class FootprintTest : public testing::Test {
 public:
  FootprintInputs inputs;
  ResourceSettings settings{.device_class_mappings = {{"devices", {"fast", "slow"}}}};

  template <class T>
  void given(const std::string& name, const std::string& body) {
    inputs.observe({share(make<T>(name, yaml(body)))});
  }

  /// What one pod costs, or why that cannot be said.
  std::string cost(const std::string& pod) const {
    const auto workload = make<Workload>("work", yaml("spec: {podSets: [{template: {spec: " + pod + "}}]}"));
    const auto measurement = Footprint::measure(workload, inputs, settings);
    if (const auto* problem = std::get_if<Unmeasurable>(&measurement)) return problem->message;
    std::string text;
    for (const auto& [name, amount] : std::get<Ref<Footprint>>(measurement)->pod_sets().front().per_pod)
      text += " " + name + "=" + amount.text();
    return text.substr(1);
  }
};

TEST_F(FootprintTest, AnInitContainerRunsBesideTheSidecarsBeforeIt) {
  EXPECT_EQ(
      cost(
          R"({initContainers: [{name: side, restartPolicy: Always, resources: {requests: {cpu: 1, memory: 1Gi}}},
                                      {name: init, resources: {requests: {cpu: 4}}}],
                     containers: [{name: main, resources: {limits: {cpu: 2, memory: 2Gi}}}]})"),
      "cpu=5 memory=3Gi");
}

TEST_F(FootprintTest, EachContainerIsRoundedBeforeTheSum) {
  EXPECT_EQ(cost("{containers: [{name: a, resources: {requests: {cpu: 0.0015}}}, {name: b, resources: "
                 "{requests: {cpu: 0.0015}}}]}"),
            "cpu=4m");
}

TEST_F(FootprintTest, PodLevelResourcesWinAndOverheadIsAdded) {
  given<RuntimeClass>("sandbox", "{handler: runsc, overhead: {podFixed: {cpu: 250m}}}");
  EXPECT_EQ(cost("{runtimeClassName: sandbox, resources: {requests: {cpu: 3}}, containers: [{name: a, "
                 "resources: {requests: {cpu: 1}}}]}"),
            "cpu=3250m");
}

TEST_F(FootprintTest, ALimitRangeGivesDefaultsAndBounds) {
  given<LimitRange>("range", "spec: {limits: [{type: Container, defaultRequest: {cpu: 200m}, max: {cpu: 2}}]}");
  EXPECT_EQ(cost("{containers: [{name: a}]}"), "cpu=200m");
  EXPECT_THAT(cost("{containers: [{name: a, resources: {requests: {cpu: 3}}}]}"),
              HasSubstr("container a has 3 of cpu, above the maximum of 2"));
}

TEST_F(FootprintTest, TransformationsReadOnlyTheOriginalRequests) {
  settings.exclude_resource_prefixes = {"ignored/"};
  settings.transformations = {{"slice", TransformationStrategy::Replace, "cards", {{"vram", Quantity::of(5)}}},
                              {"vram", TransformationStrategy::Retain, "", {{"credits", Quantity::of(1)}}}};
  EXPECT_EQ(cost("{containers: [{name: a, resources: {requests: {slice: 3, cards: 2, ignored/x: 1}}}]}"),
            "cards=2 vram=30");
}

TEST_F(FootprintTest, EachDeviceResourceIsTotalledBeforeNamesAreMappedTogether) {
  given<DeviceClass>("fast", "spec: {extendedResourceName: example.com/fast}");
  given<DeviceClass>("slow", "spec: {extendedResourceName: example.com/slow}");
  EXPECT_EQ(cost(R"({initContainers: [{name: init, resources: {requests: {example.com/fast: 2}}}],
                     containers: [{name: main, resources: {requests: {example.com/slow: 3}}}]})"),
            "devices=5");
}

TEST_F(FootprintTest, AClaimThatCannotBeCountedSaysWhy) {
  const std::string pod =
      "{containers: [{name: a}], resourceClaims: [{name: gpu, resourceClaimTemplateName: claim}]}";
  const auto asking = [&](const std::string& request) {
    given<ResourceClaimTemplate>("claim",
                                 "spec: {spec: {devices: {requests: [{name: gpu, " + request + "}]}}}");
    return cost(pod);
  };
  EXPECT_THAT(cost(pod), HasSubstr("ResourceClaimTemplate claim doesn't exist"));
  EXPECT_THAT(asking("exactly: {deviceClassName: other}"), HasSubstr("DeviceClass other is not mapped"));
  EXPECT_THAT(asking("exactly: {deviceClassName: fast, allocationMode: All}"),
              HasSubstr("All is not supported"));
  EXPECT_THAT(asking("firstAvailable: [{name: a, deviceClassName: fast}]"),
              HasSubstr("firstAvailable is not supported"));
  EXPECT_EQ(asking("exactly: {deviceClassName: fast, count: 2}"), "devices=2");
}

}  // namespace
}  // namespace oncue::test
