#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "tests/core/support/nodes.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

/// A queue of several resource groups, each of one resource.
class FlavorCombinations : public PlaneTest {
 public:
  using Group = std::pair<std::string, std::vector<std::string>>;

  void add_flavors(const std::string& labels_by_name) {
    const auto all = yaml(labels_by_name);
    for (const auto& [name, labels] : all.items())
      create("ResourceFlavor", name, {{"spec", {{"nodeLabels", labels}}}});
  }

  /// Each flavor has a quota of 8.
  void open_queue(const std::vector<Group>& groups, const std::string& name = "main") {
    auto queue = cpu_queue(0, "resourceGroups: []");
    for (const auto& [resource, flavors] : groups) {
      auto group = yaml(fmt::format("coveredResources: [{}]", resource));
      for (const auto& flavor : flavors) {
        group["flavors"].push_back(
            yaml(fmt::format("{{name: {}, resources: [{{name: {}, nominalQuota: 8}}]}}", flavor, resource)));
      }
      queue["spec"]["resourceGroups"].push_back(group);
    }
    create_queue(name, queue);
  }

  void submit(const std::string& name, const std::string& requests, const std::string& pod = "{}",
              const std::string& queue = "main") {
    auto job = cpu_job(queue, 1);
    job["spec"]["template"] = merged(pod_template(requests), pod);
    create("Job", name, job);
  }

  /// In the order of their resources' names.
  std::string flavors_of(const std::string& job) const {
    const auto admission = workload_of(job)->status.admission;
    if (!admission) return "none";
    std::vector<std::string> names;
    for (const auto& entry : admission->pod_set_assignments.front().flavors) names.push_back(entry.second);
    return joined(names, " ");
  }

  /// Each core costs two credits, which only the flavors without a topology have.
  void start_with_credits(const std::vector<std::string>& credit_flavors) {
    environment.configuration.resources.transformations = {
        {.input = "cpu", .outputs = {{"example.com/credit", Quantity::of(2)}}}};
    start_plane();
    create("Topology", "racks", racks_and_hosts());
    must(client->patch("ResourceFlavor", "standard", placed_flavor()));
    for (const std::string name : {"a1", "b1"}) create("Node", name, node_in(name.substr(0, 1), name, 4));
    add_flavors("{anywhere: {}, elsewhere: {pool: other}, in-b: {rack: b}}");
    open_queue({{"example.com/credit", credit_flavors}, {"cpu", {"standard"}}});
  }
};

constexpr auto in_one_rack = "metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}";

TEST_F(FlavorCombinations, LabelsThatClashAreNeverCombinedInAnyOrderOfGroups) {
  start_plane();
  add_flavors("{cheap: {pool: cheap}, dear: {pool: dear}, disk: {}, large: {pool: dear}}");
  std::vector<Group> groups{{"cpu", {"cheap", "dear"}}, {"ephemeral-storage", {"disk"}}, {"memory", {"large"}}};
  int number = 0;
  do {
    const auto name = fmt::format("order{}", ++number);
    open_queue(groups, name);
    submit(name, "{cpu: 1, ephemeral-storage: 1, memory: 1}", "{}", name);
    EXPECT_EQ(flavors_of(name), "dear disk large") << name;
  } while (std::ranges::next_permutation(groups).found);
}

TEST_F(FlavorCombinations, AnEarlierGroupGivesWayWhereItsPartnerIsFull) {
  start_plane();
  add_flavors("{cpu-a: {zone: a}, cpu-b: {zone: b}, memory-a: {zone: a}, memory-b: {zone: b}}");
  open_queue({{"cpu", {"cpu-a", "cpu-b"}}, {"memory", {"memory-a", "memory-b"}}});
  for (const auto* name : {"first", "second", "third"}) submit(name, "{cpu: 1, memory: 8}");
  EXPECT_EQ(flavors_of("first") + ", " + flavors_of("second"), "cpu-a memory-a, cpu-b memory-b");
  EXPECT_THAT(why_waiting("third"), HasSubstr("insufficient unused quota for memory"));
  must(client->remove("Job", "second"));
  EXPECT_EQ(flavors_of("third"), "cpu-b memory-b");
}

TEST_F(FlavorCombinations, OneTermOfTheAffinityMustAllowThemAll) {
  start_plane();
  add_flavors("{arm: {arch: arm}, x86: {arch: x86}, spot: {price: spot}}");
  open_queue({{"cpu", {"arm", "x86"}}, {"memory", {"spot"}}});
  submit("choosy", "{cpu: 1, memory: 1}", R"(
    spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
      {matchExpressions: [{key: arch, operator: In, values: [arm]}, {key: price, operator: In, values: [full]}]},
      {matchExpressions: [{key: arch, operator: In, values: [x86]}]}]}}}})");
  EXPECT_EQ(flavors_of("choosy"), "x86 spot");
}

TEST_F(FlavorCombinations, WithoutOneTheJobWaitsAndSaysWhy) {
  start_plane();
  add_flavors("{cheap: {pool: cheap}, large: {pool: dear}}");
  open_queue({{"cpu", {"cheap"}}, {"memory", {"large"}}});
  submit("torn", "{cpu: 1, memory: 1}");
  EXPECT_THAT(why_waiting("torn"), HasSubstr("flavors cheap and large differ in the node label pool"));
  patch("ResourceFlavor", "cheap", "spec: {nodeLabels: {pool: dear}}");
  EXPECT_EQ(running(), "torn");
}

TEST_F(FlavorCombinations, NoNodeHasToSupplyCredits) {
  start_with_credits({"anywhere"});
  submit("asks", "{cpu: 3}", in_one_rack);
  submit("silent", "{cpu: 1}");
  EXPECT_EQ(placement_of(*workload_of("asks")) + " " + placement_of(*workload_of("silent")), "a1:1 a1:1");
  submit("unpaid", "{cpu: 1}", in_one_rack);
  EXPECT_THAT(why_waiting("unpaid"), HasSubstr("insufficient unused quota for example.com/credit"));
}

TEST_F(FlavorCombinations, TheLabelsOfAPlainFlavorCountInThePlacement) {
  start_with_credits({"elsewhere", "in-b"});
  submit("asks", "{cpu: 1}", in_one_rack);
  EXPECT_EQ(flavors_of("asks") + " " + placement_of(*workload_of("asks")), "standard in-b b1:1");
}

}  // namespace
}  // namespace oncue::test
