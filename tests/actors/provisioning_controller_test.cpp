#include "actors/provisioning_controller/provisioning_controller.hpp"

#include "testing/dialogue.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

class ProvisioningController : public Dialogue {
 public:
  StoreProbe<ProvisioningEdit> store{*this};
  Probe<VerdictInbox> verdicts{*this};
  ProvisioningHandle controller =
      started(start_provisioning_controller(environment, store.handle, verdicts.handle));
  Workload work = make<Workload>("work", cpu_workload("main", 2));
  ProvisioningRequest request;

  void start(const std::string& config = "{}") {
    const auto spec = merged(yaml("{provisioningClassName: atomic, parameters: {size: small}}"), config);
    store.show(make<ResourceFlavor>("standard", yaml("spec: {nodeLabels: {pool: spot}}")),
               make<ProvisioningRequestConfig>("config", {{"spec", spec}}),
               make<AdmissionCheck>("capacity", yaml(R"(spec: {
                 controllerName: kueue.x-k8s.io/provisioning-request,
                 parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: config}})")));
    EXPECT_EQ(state_of(store.accept_next<AdmissionCheck>(Verb::SetStatus).status.conditions, names::active),
              "True Active");
    work.status.admission = cpu_admission("main", 2);
    work.status.admission_checks = {{"capacity"}};
    set_condition(work.status.conditions, names::quota_reserved, {true, "QuotaReserved", ""}, system.now(), 1);
  }

  void take_request() {
    EXPECT_EQ(store.accept_next<PodTemplate>(Verb::Create).template_.spec.node_selector,
              (Labels{{"pool", "spot"}}));
    request = store.accept_next<ProvisioningRequest>(Verb::Create);
  }

  void answer(const char* condition) {
    set_condition(request.status.conditions, condition, {true, condition, "says the autoscaler"}, system.now(),
                  1);
    store.show(request);
  }
};

TEST_F(ProvisioningController, AsksOnceAndPassesTheAnswerToThePods) {
  start("podSetUpdates: {nodeSelector: [{key: block, valueFromProvisioningClassDetail: Block}]}");
  work.metadata.annotations["provreq.kueue.x-k8s.io/size"] = "large";
  store.show(work);
  take_request();
  EXPECT_EQ(request.spec.parameters, (Labels{{"size", "large"}}));

  request.status.provisioning_class_details = {{"Block", "b7"}};
  answer("Provisioned");
  const auto update = verdicts.next<Verdict>().check.pod_set_updates.at(0);
  EXPECT_EQ(update.node_selector, (Labels{{"block", "b7"}}));
  EXPECT_EQ(update.annotations.at("autoscaling.x-k8s.io/consume-provisioning-request"), "work-capacity-1");
  EXPECT_TRUE(store.has_no_write());
}

TEST_F(ProvisioningController, DeletesTheRequestOfACheckThatCanNoLongerPass) {
  start();
  store.show(work);
  take_request();
  store.show_deleted(make<ProvisioningRequestConfig>("config", yaml("spec: {provisioningClassName: atomic}")));
  store.accept_next<AdmissionCheck>(Verb::SetStatus);
  EXPECT_EQ(store.accept_next<ProvisioningRequest>(Verb::Delete).metadata.name, request.metadata.name);
}

TEST_F(ProvisioningController, ShowsARefusalAtOnceAndRetriesIfItLasts) {
  start();
  store.show(work);
  std::vector<Verdict> said;
  for (int second = 0; second < 60 && (said.empty() || said.back().check.state == CheckState::Pending);
       ++second) {
    if (!store.has_no_write()) store.refuse(store.next_write<PodTemplate>(Verb::Create), {}, "it is closed");
    wait(Seconds(1));
    std::ranges::move(verdicts.all<Verdict>(), std::back_inserter(said));
  }
  EXPECT_EQ(said.at(0).check.state, CheckState::Pending);
  EXPECT_THAT(said.at(0).check.message, testing::HasSubstr("it is closed"));
  EXPECT_EQ(said.back().check.state, CheckState::Retry);
}

TEST_F(ProvisioningController, DoublesTheDelayWithEachRetry) {
  start();
  work.status.admission_checks.front().retry_count = 2;
  store.show(work);
  take_request();
  answer("BookingExpired");
  const auto check = verdicts.next<Verdict>().check;
  EXPECT_EQ(check.state, CheckState::Retry);
  EXPECT_EQ(check.requeue_after_seconds, 240);
}

TEST_F(ProvisioningController, TakesALimitOfZeroAtItsWord) {
  start("retryStrategy: {backoffLimitCount: 0}");
  store.show(work);
  take_request();
  answer("Failed");
  EXPECT_EQ(verdicts.next<Verdict>().check.state, CheckState::Rejected);
}

TEST_F(ProvisioningController, AfterAdmissionHeedsARevocationButNotAnExpiredBooking) {
  start();
  store.show(work);
  take_request();
  work.status.admission_checks.front().state = CheckState::Ready;
  set_condition(work.status.conditions, names::admitted, {true, "Admitted", ""}, system.now(), 1);
  store.show(work);
  answer("BookingExpired");
  EXPECT_EQ(verdicts.unread(), "nothing");
  answer("CapacityRevoked");
  EXPECT_EQ(verdicts.next<Verdict>().check.state, CheckState::Rejected);
}

TEST_F(ProvisioningController, ReplacesTheRequestOfAnEarlierAttemptAndIgnoresItsNews) {
  start();
  store.show(work);
  take_request();
  // It was preempted and has quota again, and the watch skipped all that lay between.
  work.status.scheduling_stats.evictions = {{"Preempted", "", 1}};
  store.show(work);
  const auto removal = store.next_write<ProvisioningRequest>(Verb::Delete);
  answer("Provisioned");
  store.accept(removal);
  store.accept_next<PodTemplate>(Verb::Delete);
  take_request();
  EXPECT_EQ(verdicts.unread(), "nothing");
}

TEST_F(ProvisioningController, NeedsNoRequestForPodsWithoutAManagedResource) {
  start("managedResources: [example.com/gpu]");
  store.show(work);
  EXPECT_EQ(verdicts.next<Verdict>().check.state, CheckState::Ready);
  EXPECT_TRUE(store.has_no_write());
}

TEST_F(ProvisioningController, MergesAlikePodSetsAndUpdatesEachOfThem) {
  start("podSetMergePolicy: IdenticalPodTemplates");
  auto workers = work.spec.pod_sets.front();
  workers.name = "workers";
  work.spec.pod_sets = {work.spec.pod_sets.front(), workers};
  auto& assignments = work.status.admission->pod_set_assignments;
  assignments.emplace_back(assignments.front()).name = "workers";
  store.show(work);
  take_request();
  EXPECT_EQ(request.spec.pod_sets, (std::vector<RequestedPods>{{{"ppt-work-capacity-1-main"}, 2}}));
  answer("Provisioned");
  EXPECT_EQ(verdicts.next<Verdict>().check.pod_set_updates.size(), 2);
}

}  // namespace
}  // namespace oncue::test
