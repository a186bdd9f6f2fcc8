#include "core/schema/versions.hpp"

#include "core/schema/custom_resources.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

TEST(Versions, AWorkloadGoesThereAndBack) {
  const auto older = yaml(R"(
    apiVersion: kueue.x-k8s.io/v1beta1
    kind: Workload
    spec: {priorityClassName: high, priorityClassSource: kueue.x-k8s.io/workloadpriorityclass}
    status:
      accumulatedPastExexcutionTimeSeconds: 5
      admission:
        podSetAssignments:
          - topologyAssignment: {levels: [host], domains: [{values: [n1], count: 2}, {values: [n2], count: 2}]})");
  const auto newer = yaml(R"(
    apiVersion: kueue.x-k8s.io/v1beta2
    kind: Workload
    spec: {priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: high}}
    status:
      accumulatedPastExecutionTimeSeconds: 5
      admission:
        podSetAssignments:
          - topologyAssignment:
              levels: [host]
              slices: [{domainCount: 2, podCounts: {universal: 2}, valuesPerLevel: [{individual: {prefix: "n", roots: ["1", "2"]}}]}])");
  EXPECT_EQ(converted(older, names::kueue_api_version), newer);
  EXPECT_EQ(converted(newer, older_api_version), older);
}

TEST_F(ServerTest, ServesV1beta1) {
  start_server();
  const std::string collection = "/apis/kueue.x-k8s.io/v1beta1/clusterqueues";
  const auto watch = done(client->call({"GET", collection + "?watch=1"}));
  must(client->call({"POST", collection,
                     to_text(yaml("{metadata: {name: old}, spec: {cohort: a, admissionChecks: [budget]}}"))}));
  const auto patched = must(client->call(
      {"PATCH", collection + "/old", R"({"spec": {"cohort": "b"}})", "application/merge-patch+json"}));
  EXPECT_EQ(at_path(patched, "spec.cohort"), "b");
  EXPECT_EQ(at_path(watch->events.back(), "object.spec.cohort"), "b");
  EXPECT_EQ(get<ClusterQueue>("old")->spec.cohort_name, "b");
  EXPECT_EQ(get<ClusterQueue>("old")->spec.admission_checks_strategy.admission_checks,
            std::vector{CheckRule{"budget"}});
}

TEST(Definitions, AnUpgradeDropsNoFieldAndNoVersion) {
  auto stored = definition_of(*find_kind("Cohort"));
  const Json::json_pointer field("/spec/versions/1/schema/openAPIV3Schema/properties/spec/properties/future");
  stored[field] = {{"type", "string"}};
  stored["spec"]["versions"].push_back({{"name", "v1"}, {"storage", true}});
  const auto next = united(definition_of(*find_kind("Cohort")), stored);
  EXPECT_EQ(next.at(field), stored.at(field));
  EXPECT_EQ(next["spec"]["versions"].at(2), (Json{{"name", "v1"}, {"storage", false}}));
}

}  // namespace
}  // namespace oncue::test
