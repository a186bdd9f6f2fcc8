#include "actors/job_controller/job_controller.hpp"

#include "testing/dialogue.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

class JobController : public Dialogue {
 public:
  StoreProbe<JobControllerEdit> store{*this};
  Probe<JobReportInbox> reports{*this};
  JobControllerHandle controller = started(start_job_controller(environment, store.handle, reports.handle));
  Job job = make<Job>("train", cpu_job("main", 2, "spec: {template: {spec: {nodeSelector: {zone: east}}}}"));
  Workload workload;

  template <class... Ts>
  void submit(Ts... others) {
    const auto flavor = make<ResourceFlavor>(
        "standard", yaml("spec: {nodeLabels: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}"));
    store.show(make<Namespace>("default"), flavor, job, std::move(others)...);
    workload = store.accept_next<Workload>(Verb::Create);
  }

  void show_with(const char* condition) {
    set_condition(workload.status.conditions, condition, {true, condition, ""}, system.now(), 1);
    store.show(workload);
  }

  void admit() {
    workload.status.admission = cpu_admission("main", 2);
    show_with(names::quota_reserved);
    show_with(names::admitted);
  }
};

TEST_F(JobController, TakesPriorityFromTheFirstClassThatApplies) {
  submit(make<PriorityClass>("usual", yaml("{value: 7, globalDefault: true}")));
  EXPECT_EQ(workload.spec.priority, 7);

  job.metadata.labels[names::priority_class_label] = "late";
  store.show(job);
  EXPECT_TRUE(store.has_no_write());
  store.show(make<WorkloadPriorityClass>("late", yaml("value: 50")));
  EXPECT_EQ(store.accept_next<Workload>(Verb::Update).spec.priority_class_ref->name, "late");
}

TEST_F(JobController, InjectsOnAdmissionAndUndoesExactlyThatInLawfulSteps) {
  const auto original = job.spec;
  submit();
  admit();
  job = store.accept_next<Job>(Verb::Update);
  EXPECT_FALSE(job.spec.suspend);
  EXPECT_EQ(job.spec.template_.spec.node_selector, (Labels{{"pool", "spot"}, {"zone", "east"}}));
  EXPECT_EQ(job.spec.template_.metadata.labels.at(names::cluster_queue_label), "main");
  job.status = {.start_time = system.now(), .active = 1};
  store.show(job);

  show_with(names::evicted);
  EXPECT_EQ(store.accept_next<Job>(Verb::Update).spec.template_, job.spec.template_)
      << "first it only suspends";
  EXPECT_FALSE(store.accept_next<Job>(Verb::SetStatus).status.start_time);
  job = store.accept_next<Job>(Verb::Update);
  EXPECT_EQ(job.spec, original);
  EXPECT_EQ(reports.unread(), "nothing") << "a pod is still running";

  job.status.active = 0;
  store.show(job);
  EXPECT_EQ(reports.unread(), "Stopped");
}

TEST_F(JobController, DoesNotSayStoppedWhileItsOwnResumeMayStillLand) {
  submit();
  admit();
  const auto resume = store.next_write<Job>(Verb::Update);
  show_with(names::evicted);
  wait(Seconds(1));
  EXPECT_EQ(reports.unread(), "nothing");

  store.accept(resume);
  EXPECT_TRUE(store.accept_next<Job>(Verb::Update).spec.suspend);
}

TEST_F(JobController, RepeatsTheEndUntilTheWorkloadShowsIt) {
  submit();
  job.status.conditions = {{"Failed", "True", "BackoffLimitExceeded", "too many failures"}};
  store.show(job);
  EXPECT_EQ(reports.next<End>().reason, "Failed");
  wait(report_repeat_interval);
  EXPECT_EQ(reports.next<End>().message, "too many failures");

  show_with(names::finished);
  EXPECT_TRUE(store.accept_next<Workload>(Verb::SetFinalizers).metadata.finalizers.empty());
  wait(std::chrono::hours(1));
  EXPECT_EQ(reports.unread(), "nothing");
}

TEST_F(JobController, EndsAWorkloadWhoseChecksContradictEachOther) {
  submit();
  workload.status.admission_checks = {
      {.name = "a", .pod_set_updates = {{.name = "main", .node_selector = {{"rack", "1"}}}}},
      {.name = "b", .pod_set_updates = {{.name = "main", .node_selector = {{"rack", "2"}}}}}};
  admit();
  EXPECT_EQ(reports.next<End>().message,
            R"(in admission check b: nodeSelector rack cannot be both "1" and "2")");
  EXPECT_TRUE(store.has_no_write());
}

}  // namespace
}  // namespace oncue::test
