#include "core/schema/job_kinds/job_kinds.hpp"

#include "core/model/lookup.hpp"
#include "core/schema/configuration_file.hpp"
#include "core/schema/job_kinds/holding.hpp"
#include "core/schema/job_kinds/pod_shape.hpp"
#include "tests/support/kinds_test.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Expressions, HaveTheValuesThatTheManualGives) {
  const auto job =
      yaml("{a: {'n': 3, 'x/y': t}, list: [{name: p, type: Ready, v: 1}, {name: q, v: 4}], map: {k: {v: 2}}}");
  for (const auto& [text, value] :
       std::map<std::string, std::string>{{"a.n * 2 + 1", "7"},
                                          {"missing ?? 1 * a.n", "3"},
                                          {"sum(list[*].v, map[*].v)", "7"},
                                          {"min(missing, a.n, 5)", "3"},
                                          {"max(missing)", "null"},
                                          {"list[Ready].v", "1"},
                                          {"list[@].v", "4"},
                                          {"list[1].name", "\"q\""},
                                          {"a['x/y'] == 't' && !(job.a.n < 3)", "true"},
                                          {"old.a || a.n.deeper", "false"},
                                          {"2147483647 * 2147483647 * 2147483647 > 0", "true"}})
    EXPECT_EQ(to_text(Expression(text).value({.job = job, .pod_set = "q"})), value) << text;
}

TEST(Descriptions, AWrongOneIsRefusedWithThePathAtFault) {
  const auto description =
      yaml("{apiVersion: oncue/v1, kind: JobKind, framework: own, like: ray.io/rayjob, resource: {kind: Own}}");
  EXPECT_NO_THROW(as_further_documents(to_text(description)));
  for (const auto& [patch, problem] : std::map<std::string, std::string>{
           {"podSets: [{template: t, count: 'a +'}]", "podSets[0].count: expected a path"},
           {"podSets: [{template: t, cuont: a}]", "unknown field \"podSets[0].cuont\""},
           {"podSets: [{count: 1}]", "podSets[0].template: Required value"},
           {"ready: mean(a)", "ready: there is no function mean"},
           {"gate: {eachPod: true}", "suspend: give either"},
           {"play: {running: {a: '=('}}", "play: expected"},
           {"resource: {kind: Job}", "resource.kind: oncue tells kinds apart by name"},
           {"like: nothing", "like: there is no built-in framework"}}) {
    const auto text = to_text(merged(description, patch));
    EXPECT_THAT([&] { as_further_documents(text); }, ThrowsMessage<BadInput>(HasSubstr(problem)));
  }
}

TEST(Holding, AFractionOfACoreBecomesTextAsUnderKueue) {
  const Configuration configuration{.integrations = {.frameworks = {"kubeflow.org/jaxjob"}}};
  const JobKinds kinds(configuration);
  auto job = KindsTest::example("jaxjob")[0];
  const auto cpu = pointer_to("spec.jaxReplicaSpecs.Worker.template.spec.containers[0].resources.requests.cpu");
  job[cpu] = 0.5;
  hold_for_admission(job, true, {.configuration = configuration, .kinds = &kinds});
  EXPECT_EQ(job[cpu], "500m");
}

TEST(Holding, APodsShapeIsTheOneThatKueueGives) {
  EXPECT_EQ(shape_of(yaml(
                R"({priority: 0, containers: [{name: main, resources: {requests: {cpu: '2'}}}], tolerations: [
    {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300},
    {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]})")),
            "c3465716");
}

class DescribedKinds : public KindsTest {};

TEST_F(DescribedKinds, TheWebhooksRefuseWhatKueuesRefuse) {
  start_kinds();
  const std::string elastic = "metadata: {annotations: {kueue.x-k8s.io/elastic-job: 'true'}}";
  for (const auto& [file, patch, problem] : std::vector<std::array<std::string, 3>>{
           {"job", elastic, "does not support elastic jobs"},
           {"raycluster", elastic, "does not support elastic jobs"},
           {"statefulset", elastic, "does not support elastic jobs"},
           {"rayjob", "spec: {shutdownAfterJobFinishes: false}", "spec.shutdownAfterJobFinishes"},
           {"rayjob", "spec: {clusterSelector: {a: b}}", "spec.clusterSelector"},
           {"rayjob", "spec: {rayClusterSpec: null}", "spec.rayClusterSpec"},
           {"rayservice", "spec: {rayClusterConfig: {enableInTreeAutoscaling: true}}",
            "enableInTreeAutoscaling"},
           {"raycluster", "spec: {workerGroupSpecs: [{groupName: head, template: {spec: {containers: []}}}]}",
            "two pod sets are named \"head\""},
           {"jobset", "metadata: {labels: {kueue.x-k8s.io/queue-name: Main}}", "queue-name"},
           {"jobset", "spec: {replicatedJobs: 3}", "Required value: a pod template"},
           {"mpijob", "metadata: {labels: {kueue.x-k8s.io/max-exec-time-seconds: '0'}}", "above 0"},
           {"jaxjob",
            "spec: {jaxReplicaSpecs: {Worker: {template: {metadata: {annotations: "
            "{kueue.x-k8s.io/podset-slice-size: '2'}}}}}}",
            "spec.jaxReplicaSpecs.Worker.template.metadata.annotations"},
           {"leaderworkerset", "spec: {replicas: -1}", "spec.replicas"},
           {"pod", "metadata: {labels: {kueue.x-k8s.io/pod-group-name: lone}}", "pod-group-total-count"},
           {"pod-group", "metadata: {labels: {kueue.x-k8s.io/pod-group-name: null}}", "pod-group-name"}}) {
    const auto answer = submit(merged(example(file).back(), patch));
    EXPECT_EQ(answer->code(), 422) << patch;
    EXPECT_THAT(answer->message(), HasSubstr(problem));
  }
  const auto running = must(submit(example("jobset")[0]));
  EXPECT_THAT(edit(running, "metadata: {labels: {kueue.x-k8s.io/queue-name: other}}")->message(),
              HasSubstr("immutable"));
}

TEST_F(DescribedKinds, AJobSetGivesBackTheQuotaOfItsJobsThatHaveSucceeded) {
  start_kinds();
  stand_ins.reset();
  const auto job = must(submit(example("jobset")[0]));
  must(edit(job, "status: {replicatedJobsStatus: [{name: driver, active: 1}, {name: workers, succeeded: 1}]}",
            "/status"));
  EXPECT_EQ(used(), "2");
}

TEST_F(DescribedKinds, AJobSetThatMayRestartKeepsAllItsQuota) {
  start_kinds();
  stand_ins.reset();
  const auto job = must(submit(merged(example("jobset")[0], "spec: {failurePolicy: {maxRestarts: 3}}")));
  const auto whole = used();
  must(edit(job, "status: {replicatedJobsStatus: [{name: workers, succeeded: 1}]}", "/status"));
  EXPECT_EQ(used(), whole);
}

TEST_F(DescribedKinds, RayWorkersAreChargedForAtLeastTheirMinimum) {
  start_kinds();
  auto job = example("raycluster")[0];
  job["spec"]["workerGroupSpecs"][0].update({{"replicas", 0}, {"minReplicas", 4}});
  must(submit(job));
  EXPECT_EQ(all<Workload>().at(0)->spec.pod_sets.at(1).count, 8);
}

TEST_F(DescribedKinds, TheQueuedChildOfAJobThatIsSkippedWaitsByItself) {
  start_kinds();
  auto owner =
      must(submit(merged(example("rayjob")[0], "spec: {clusterSelector: {a: b}, rayClusterSpec: null}")));
  auto child = example("job")[0];
  child["metadata"]["ownerReferences"][0] = {{"apiVersion", "ray.io/v1"},
                                             {"kind", "RayJob"},
                                             {"name", "sample"},
                                             {"uid", owner["metadata"]["uid"]},
                                             {"controller", true}};
  must(submit(child));
  EXPECT_EQ(stored(child)["spec"]["suspend"], false);
  EXPECT_EQ(all<Workload>().size(), 1);
}

TEST_F(DescribedKinds, AWrappedObjectWhosePodsAreNotCountedGetsAWarning) {
  start_kinds();
  auto wrapper = example("appwrapper")[0];
  wrapper["spec"]["components"][1] = {{"template", example("tfjob")[0]}};
  EXPECT_THAT(submit(wrapper)->response->warnings, testing::Contains(HasSubstr("spec.components[1] has pods")));
}

TEST_F(DescribedKinds, AResizedRayClusterIsStoppedAndQueuedAgain) {
  start_kinds();
  auto job = must(submit(example("raycluster")[0]));
  auto groups = stored(job)["spec"]["workerGroupSpecs"];
  groups[0]["replicas"] = 4;
  must(edit(job, to_text({{"spec", {{"workerGroupSpecs", groups}}}})));
  EXPECT_EQ(stored(job)["spec"]["suspend"], true);
  EXPECT_EQ(all<Workload>().at(0)->spec.pod_sets.at(1).count, 8);
  EXPECT_EQ(used(), "0");
}

TEST_F(DescribedKinds, ATrainJobWaitsForItsRuntimeAndCanBeEvictedWithoutIt) {
  start_kinds();
  const auto documents = example("trainjob");
  must(submit(documents[1]));
  EXPECT_TRUE(all<Workload>().empty());
  must(submit(documents[0]));
  EXPECT_EQ(used(), "3");
  erase(documents[0]);
  EXPECT_EQ(used(), "3");
  stop_queue("HoldAndDrain");
  EXPECT_EQ(used(), "0");
}

TEST_F(DescribedKinds, DeletingADefinitionDeletesItsJobsAndTheirWorkloads) {
  start_kinds();
  must(submit(example("jobset")[0]));
  must(client->remove("CustomResourceDefinition", "jobsets.jobset.x-k8s.io"));
  EXPECT_FALSE(database->kind_named("JobSet"));
  EXPECT_TRUE(all<Workload>().empty());
  EXPECT_EQ(used(), "0");
}

}  // namespace
}  // namespace oncue::test
