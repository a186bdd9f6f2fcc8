#include <gmock/gmock.h>

#include "core/schema/codec.hpp"
#include "core/schema/yaml.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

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

}  // namespace
}  // namespace oncue::test
