// A RayService beside a model of KubeRay's controller for it.
#include "core/common/lookup.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "tests/support/kinds_test.hpp"

namespace oncue::test {
namespace {

/// What a version of KubeRay does when rayClusterConfig.suspend changes.
enum class KubeRay { TakesItForAnUpgrade, PassesItOn, IgnoresIt };

class RayServices : public KindsTest, public testing::WithParamInterface<KubeRay> {
 public:
  const Json service = example("rayservice")[0];
  const Pointer head_container = pointer_to("spec.rayClusterConfig.headGroupSpec.template.spec.containers[0]");

  void SetUp() override {
    start_kinds();
    stand_ins.reset();
  }

  void start(const std::string& patch = "{}") {
    stop_queue("Hold");
    must(submit(merged(service, patch)));
    run_kuberay();
    EXPECT_EQ(running_images(), "");
    stop_queue("None");
    run_kuberay();
    EXPECT_EQ(running_images(), "busybox");
  }

  void set_in_head(const std::string& field, const Json& value) {
    auto next = stored(service);
    next[head_container][field] = value;
    must(edit(service, to_text({{"spec", next["spec"]}})));
  }

  std::vector<Json> clusters() const {
    std::vector<Json> found;
    for (const auto& [key, each] : database->table("RayCluster")) found.push_back(each->document());
    return found;
  }

  std::string running_images() const {
    std::vector<std::string> images;
    for (const auto& cluster : clusters()) {
      if (at_path(cluster, "spec.suspend") != true)
        images.push_back(text_of(at_path(cluster, "spec.headGroupSpec.template.spec.containers")[0]["image"]));
    }
    return joined(images, " ");
  }

  void run_kuberay() {
    for (int round = 0; round < 5; ++round) {
      reconcile();
      ASSERT_THAT(running_images(), testing::Not(testing::HasSubstr(" ")));
      if (!running_images().empty()) {
        ASSERT_EQ(used(), "3");
      }
    }
  }

  void make_cluster(const Json& owner) {
    auto cluster = yaml(fmt::format(
        "{{apiVersion: ray.io/v1, kind: RayCluster, metadata: {{name: sample-{}, ownerReferences: "
        "[{{apiVersion: ray.io/v1, kind: RayService, name: sample, uid: '{}', controller: true}}]}}}}",
        ++made, text_of(at_path(owner, "metadata.uid"))));
    must(submit(filled(std::move(cluster), owner)));
  }

  int made = 0;

 private:
  static Json filled(Json cluster, const Json& owner) {
    for (const auto* field : {"labels", "annotations"})
      cluster["metadata"][field] = member(owner["metadata"], field);
    cluster["spec"] = at_path(owner, "spec.rayClusterConfig");
    return cluster;
  }

  void reconcile() {
    const auto owner = stored(service);
    const auto present = clusters();
    if (present.empty()) return make_cluster(owner);
    auto has = present.back()["spec"];
    const auto& wanted = at_path(owner, "spec.rayClusterConfig");
    if (GetParam() == KubeRay::PassesItOn && has["suspend"] != wanted["suspend"])
      return (void)must(
          edit(present.back(), to_text(merge_difference(present.back(), filled(present.back(), owner)))));
    if (GetParam() == KubeRay::IgnoresIt) has["suspend"] = wanted["suspend"];
    if (has != wanted && at_path(owner, "spec.upgradeStrategy.type") != "None") make_cluster(owner);
  }
};

TEST_P(RayServices, AnEvictionStopsItsClusterAndAnAdmissionStartsOne) {
  start();
  // KubeRay leaves this condition true after the head Pod has gone.
  must(edit(service, "status: {conditions: [{type: Ready, status: 'True'}]}", "/status"));
  stop_queue("HoldAndDrain");
  run_kuberay();
  EXPECT_EQ(running_images(), "");
  EXPECT_EQ(used(), "0");
  stop_queue("None");
  run_kuberay();
  EXPECT_EQ(running_images(), "busybox");
  EXPECT_EQ(at_path(clusters().at(0), "spec.headGroupSpec.template.spec.nodeSelector.pool"), "spot");
}

TEST_P(RayServices, ItsQuotaIsHeldUntilItsClusterHasGone) {
  start();
  const auto cluster = clusters().at(0);
  must(edit(cluster, "metadata: {finalizers: [example.com/slow]}"));
  stop_queue("HoldAndDrain");
  EXPECT_EQ(used(), "3");
  must(edit(cluster, "metadata: {finalizers: null}"));
  EXPECT_EQ(used(), "0");
}

TEST_P(RayServices, ANewImageReplacesItsClusterWithinTheSameAdmission) {
  start("spec: {upgradeStrategy: {type: NewCluster}}");
  const auto workload = all<Workload>().at(0);
  stop_queue("Hold");
  set_in_head("image", "next");
  run_kuberay();
  EXPECT_EQ(running_images(), "next");
  EXPECT_EQ(all<Workload>().at(0)->metadata.uid, workload->metadata.uid);
}

TEST_P(RayServices, ApplyingItsManifestAgainLeavesItRunning) {
  start();
  const auto before = made;
  must(edit(service, to_text({{"spec", service["spec"]}})));
  run_kuberay();
  EXPECT_EQ(running_images(), "busybox");
  EXPECT_EQ(made, before);
}

TEST_P(RayServices, EditsThatNeedNoNewClusterLeaveItRunning) {
  start();
  const auto before = made;
  must(edit(service, "spec: {serveConfigV2: other, upgradeStrategy: null}"));
  set_in_head("resources", yaml("{requests: {cpu: 1000m}, limits: {}}"));
  restart_controllers();
  run_kuberay();
  EXPECT_EQ(running_images(), "busybox");
  EXPECT_EQ(made, before);
}

TEST_P(RayServices, OneThatAsksForNoUpgradesKeepsItsCluster) {
  start("spec: {upgradeStrategy: {type: None}}");
  set_in_head("image", "next");
  run_kuberay();
  EXPECT_EQ(running_images(), "busybox");
}

TEST_P(RayServices, ASecondClusterDoesNotGoOnBesideTheFirst) {
  start();
  make_cluster(stored(service));
  run_kuberay();
  EXPECT_EQ(running_images(), "busybox");
}

TEST_P(RayServices, OneThatIsSuspendedAsAWholeHoldsNoQuotaAndQueuesAgain) {
  start();
  must(edit(service, "spec: {suspend: true}"));
  EXPECT_EQ(used(), "0");
  stop_queue("Hold");
  must(edit(service, "spec: {suspend: false}"));
  run_kuberay();
  EXPECT_EQ(running_images(), "");
  EXPECT_EQ(all<Workload>().size(), 1);
}

TEST_P(RayServices, OneWithoutAQueueIsLeftToKubeRay) {
  const auto free = must(submit(merged(service, "metadata: {labels: null}")));
  EXPECT_EQ(free["spec"], service["spec"]);
  make_cluster(free);
  make_cluster(free);
  EXPECT_EQ(running_images(), "busybox busybox");
}

INSTANTIATE_TEST_SUITE_P(Versions, RayServices,
                         testing::Values(KubeRay::TakesItForAnUpgrade, KubeRay::PassesItOn,
                                         KubeRay::IgnoresIt));

}  // namespace
}  // namespace oncue::test
