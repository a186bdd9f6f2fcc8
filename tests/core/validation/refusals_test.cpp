#include <gmock/gmock.h>

#include "testing/objects.hpp"

namespace oncue::test {
namespace {

std::string refusal_of(const char* kind, const Json& body) {
  try {
    admitted(document(kind, "any", body));
    return "accepted";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

Json workload_asking(const std::string& request) {
  auto body = cpu_workload("main", 1);
  body["spec"]["podSets"][0]["topologyRequest"] = yaml(request);
  return body;
}

TEST(Refusals, NameTheFieldWhereKueueRefuses) {
  const std::vector<std::tuple<const char*, Json, const char*>> cases{
      {"ClusterQueue",
       cpu_queue(1, "admissionChecksStrategy: {admissionChecks: [{name: a, onFlavors: [typo]}]}"),
       "admissionChecks[0].onFlavors"},
      {"ClusterQueue", cpu_queue(1, "namespaceSelector: {matchExpressions: [{key: a, operator: In}]}"),
       "matchExpressions[0].values"},
      {"Cohort", yaml("spec: {fairSharing: {weight: 1n}}"), "spec.fairSharing.weight"},
      {"ResourceFlavor",
       yaml("spec: {nodeTaints: [{key: a, effect: NoSchedule}, {key: a, effect: NoSchedule}]}"),
       "spec.nodeTaints[1]"},
      {"ResourceFlavor", yaml("spec: {tolerations: [{key: a b}]}"), "spec.tolerations[0].key"},
      {"AdmissionCheck", yaml("spec: {controllerName: ''}"), "spec.controllerName"},
      {"Job",
       cpu_job("main", 1, "metadata: {annotations: {kueue.x-k8s.io/admission-gated-by: 'a.io/b,a.io/b'}}"),
       "admission-gated-by"},
      {"Workload", workload_asking("required: " + std::string(64, 'a')), "topologyRequest.required"}};
  for (const auto& [kind, body, field] : cases) EXPECT_THAT(refusal_of(kind, body), testing::HasSubstr(field));
}

TEST(Refusals, SpareWhatKueueAccepts) {
  EXPECT_EQ(refusal_of("Workload", workload_asking("{required: rack, preferred: host}")), "accepted");
  EXPECT_EQ(refusal_of("ProvisioningRequestConfig",
                       yaml("spec: {provisioningClassName: a, retryStrategy: {backoffBaseSeconds: -1}}")),
            "accepted");
}

}  // namespace
}  // namespace oncue::test
