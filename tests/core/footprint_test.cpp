#include "core/quota/footprint.hpp"

#include <gmock/gmock.h>

#include "testing/objects.hpp"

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

class PartitionsTest : public FootprintTest {
 public:
  PartitionsTest() {
    settings.device_class_mappings = {{"vram", {"part"}, {{{"memory", "gpu.example.com", {{"true"}}}}}}};
    given<DeviceClass>("part",
                       R"(spec: {selectors: [{cel: {expression: "device.driver == 'gpu.example.com'"}}]})");
    slice("a", 1, 1, "[" + device("small", 10) + "," + device("small", 12) + "," + device("large", 80) + "]");
  }

  static std::string device(const std::string& profile, int gibibytes) {
    const auto memory = "{memory: {value: " + std::to_string(gibibytes) + "Gi}}";
    return "{name: d, attributes: {profile: {string: " + profile +
           "}, example.com/firmware: {version: 1.10.0}}, capacity: " + memory +
           ", consumesCounters: [{counterSet: card, counters: " + memory + "}]}";
  }

  void slice(const std::string& name, int generation, int of, const std::string& devices) {
    given<ResourceSlice>(
        name, "spec: {driver: gpu.example.com, pool: {name: node, generation: " + std::to_string(generation) +
                  ", resourceSliceCount: " + std::to_string(of) + "}, devices: " + devices + "}");
  }

  std::string asking(int count, const std::string& expression) {
    given<ResourceClaimTemplate>(
        "claim", "spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: part, count: " +
                     std::to_string(count) + ", selectors: [{cel: {expression: \"" + expression +
                     "\"}}]}}]}}}");
    return cost("{containers: [{name: a}], resourceClaims: [{name: gpu, resourceClaimTemplateName: claim}]}");
  }
};

TEST_F(PartitionsTest, EachPartIsChargedAsTheDearestThatMatches) {
  EXPECT_EQ(asking(2, "device.attributes['gpu.example.com'].profile == 'small'"), "vram=24Gi");
  EXPECT_EQ(asking(1, "device.capacity['gpu.example.com'].memory.compareTo(quantity('11Gi')) < 0"),
            "vram=10Gi");
  EXPECT_EQ(asking(1, "device.attributes['example.com']['firmware'].isGreaterThan(semver('1.9.0'))"),
            "vram=80Gi");
  EXPECT_EQ(asking(1, "!(device.attributes['gpu.example.com'].profile.upperAscii() in ['LARGE', 'HUGE'])"),
            "vram=12Gi");
  EXPECT_EQ(asking(1, "device.attributes['other'].x == 1 || !has(device.attributes['other'].x)"), "vram=80Gi");
}

TEST_F(PartitionsTest, OnlyTheWholeNewestGenerationOfAPoolCounts) {
  slice("b", 2, 2, "[" + device("large", 40) + "]");
  EXPECT_THAT(asking(1, "true"), HasSubstr("0 match, and it asks for 1"));
  slice("c", 2, 2, "[]");
  EXPECT_EQ(asking(1, "true"), "vram=40Gi");
}

TEST_F(PartitionsTest, ASelectorThatCannotBeReadOrEvaluatedSaysWhy) {
  EXPECT_THAT(asking(1, "device.attributes['gpu.example.com'].size > 1"), HasSubstr("no such key: size"));
  EXPECT_THAT(asking(1, "device.driver.matches('a')"), HasSubstr("matches() is not supported"));
  EXPECT_THAT(asking(1, "device.driver = 'a'"), HasSubstr("cannot read \"= 'a'\""));
  EXPECT_THAT(asking(1, "device.driver"), HasSubstr("expected true or false"));
  EXPECT_THAT(asking(1, std::string(5000, '(')), HasSubstr("nested too deeply"));
}

}  // namespace
}  // namespace oncue::test
