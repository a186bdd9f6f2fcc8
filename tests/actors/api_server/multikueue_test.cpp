#include "core/schema/patches.hpp"
#include "core/schema/versions.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class MultiKueueApi : public ServerTest {
 public:
  MultiKueueApi() { start_server(); }

  Answer attempt(const char* kind, const std::string& body) {
    return done(client->create(document(kind, "new" + std::to_string(++attempts_), yaml(body))));
  }

  std::string refusal_of_status(const std::string& status) {
    return done(client->patch("Workload", "job", yaml("status: " + status), "/status"))->message();
  }

 private:
  int attempts_ = 0;
};

TEST_F(MultiKueueApi, RefusalsNameTheField) {
  const std::string valid = "spec: {clusterSource: {kubeConfig: {location: far}}}";
  for (const auto& [kind, body, complaint] : std::vector<std::tuple<const char*, std::string, const char*>>{
           {"MultiKueueCluster", "spec: {clusterSource: {}}",
            "spec.clusterSource: Invalid value: give exactly one"},
           {"MultiKueueCluster",
            "spec: {clusterSource: {kubeConfig: {location: a}, clusterProfileRef: {name: a}}}", "exactly one"},
           {"MultiKueueCluster", "spec: {clusterSource: {kubeConfig: {location: ''}}}",
            "kubeConfig.location: Required"},
           {"MultiKueueCluster", valid + "\nmetadata: {annotations: {oncue/gone: 'yes'}}",
            R"(must be "true" or "false")"},
           {"MultiKueueCluster", valid + "\nmetadata: {annotations: {oncue/goen: 'true'}}",
            R"(did you mean "oncue/gone")"},
           {"MultiKueueCluster", valid + "\nmetadata: {labels: {oncue/gone: 'true'}}", "make it an annotation"},
           {"ResourceFlavor", "metadata: {annotations: {oncue/gone: 'true'}}", "put it on a MultiKueueCluster"},
           {"MultiKueueConfig", "spec: {clusters: [a, b, a]}", "spec.clusters[2]: Duplicate value"},
           {"MultiKueueConfig", "spec: {clusters: []}", "spec.clusters: Too few"}})
    EXPECT_THAT(attempt(kind, body)->message(), HasSubstr(complaint));
  EXPECT_EQ(attempt("MultiKueueCluster", valid + "\nmetadata: {annotations: {oncue/gone: 'false'}}")->code(),
            201);
  EXPECT_EQ(attempt("ResourceFlavor", "metadata: {annotations: {oncue/note: spare}}")->code(), 201);
}

TEST_F(MultiKueueApi, WhatIsNotActedOnGetsAWarning) {
  const auto warnings = [&](const char* kind, const char* body) {
    return attempt(kind, body)->response->warnings;
  };
  EXPECT_THAT(warnings("MultiKueueCluster", "spec: {clusterSource: {clusterProfileRef: {name: far}}}"),
              ElementsAre(HasSubstr("clusterProfileRef is accepted, but")));
  EXPECT_THAT(warnings("MultiKueueConfig", "spec: {clusters: [a], quotaManagement: Automated}"),
              ElementsAre(HasSubstr("Automated is accepted, but")));
  EXPECT_THAT(warnings("MultiKueueConfig", "spec: {clusters: [a], quotaManagement: Manual}"), IsEmpty());
  const auto* check = "spec: {controllerName: kueue.x-k8s.io/multikueue}";
  EXPECT_THAT(warnings("AdmissionCheck", check), IsEmpty());
  environment.configuration.multi_kueue.enabled = false;
  start_server();
  EXPECT_THAT(warnings("AdmissionCheck", check), ElementsAre(HasSubstr("MultiKueue: false")));
}

TEST_F(MultiKueueApi, AClusterIsServedInV1beta1) {
  const std::string collection = "/apis/kueue.x-k8s.io/v1beta1/multikueueclusters";
  const auto post = [&](const char* body) {
    return must(client->call({"POST", collection, to_text(yaml(body))}))["spec"];
  };
  EXPECT_EQ(post("{metadata: {name: far}, spec: {kubeConfig: {location: far}}}"),
            yaml("kubeConfig: {location: far, locationType: Secret}"));
  EXPECT_EQ(get<MultiKueueCluster>("far")->spec.cluster_source.kube_config, KubeconfigSource{"far"});
  EXPECT_EQ(
      post("{metadata: {name: near}, spec: {kubeConfig: {location: ''}, clusterProfileRef: {name: near}}}"),
      yaml("clusterProfileRef: {name: near}"));
  const auto config =
      create("MultiKueueConfig", "all", yaml("spec: {clusters: [far], quotaManagement: Manual}"));
  EXPECT_EQ(converted(config, older_api_version)["spec"], yaml("clusters: [far]"));
}

TEST_F(MultiKueueApi, AWorkerIsChosenOnceFromThoseNominated) {
  create("Workload", "job", cpu_workload("main", 1));
  EXPECT_THAT(refusal_of_status("{clusterName: a}"), HasSubstr("must be one of nominatedClusterNames"));
  EXPECT_EQ(refusal_of_status("{nominatedClusterNames: [a, b]}"), "");
  EXPECT_THAT(refusal_of_status("{clusterName: a}"), HasSubstr("must be empty while"));
  EXPECT_EQ(refusal_of_status("{clusterName: a, nominatedClusterNames: null}"), "");
  EXPECT_THAT(refusal_of_status("{clusterName: b}"), HasSubstr("immutable"));
  EXPECT_THAT(refusal_of_status("{nominatedClusterNames: [b]}"), HasSubstr("must be empty while"));
  EXPECT_EQ(refusal_of_status("{clusterName: null}"), "");
}

TEST_F(MultiKueueApi, ASliceGoesToItsPredecessorsWorkerWithoutANomination) {
  create("Workload", "job",
         merged(cpu_workload("main", 1),
                "metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true', "
                "kueue.x-k8s.io/workload-slice-replacement-for: default/old}}"));
  EXPECT_EQ(refusal_of_status("{clusterName: a}"), "");
}

TEST_F(MultiKueueApi, OncuesApplyClearsANominationThatAnotherManagerOwns) {
  create("Workload", "job", cpu_workload("main", 1));
  patch("Workload", "job", "status: {nominatedClusterNames: [a]}", "/status?fieldManager=outside");
  auto chosen = *get<Workload>("job");
  chosen.status = {.cluster_name = "a"};
  must(client->apply(applied_status(chosen), "/status?fieldManager=kueue-admission&force=true"));
  EXPECT_EQ(get<Workload>("job")->status, chosen.status);
}

TEST_F(MultiKueueApi, AJobsManagedByIsImmutable) {
  const auto* handed_over = "spec: {managedBy: kueue.x-k8s.io/multikueue}";
  create("Job", "local", cpu_job("main", 1));
  create("Job", "remote", cpu_job("main", 1, handed_over));
  for (const auto& [job, change] : {std::pair{"local", handed_over}, {"remote", "spec: {managedBy: null}"}})
    EXPECT_THAT(done(client->patch("Job", job, yaml(change)))->message(),
                HasSubstr("spec.managedBy: Invalid value: field is immutable"));
}

}  // namespace
}  // namespace oncue::test
