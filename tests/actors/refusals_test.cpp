#include "actors/job_controller/job_controller.hpp"
#include "tests/support/workload_dialogue.hpp"

namespace oncue::test {
namespace {

/// Refuses each try of a write, until `done` or for a minute. Returns the messages of the warnings meanwhile.
template <class T, class Owned, class Done>
std::vector<std::string> keep_refusing(Dialogue& dialogue, StoreProbe<Owned>& store, Verb verb,
                                       const T& current, Done done) {
  std::vector<std::string> warnings;
  for (int tick = 0; tick < 600 && !done(); ++tick) {
    for (const auto& record : store.template all<Record>()) {
      if (record.notice.warning) warnings.push_back(record.kind + ": " + record.notice.message);
    }
    if (store.unread() != "nothing")
      store.refuse(store.template next_write<T>(verb), current, "a policy forbids it");
    dialogue.wait(Duration(100));
  }
  return warnings;
}

class RefusedStatus : public WorkloadDialogue {};

TEST_F(RefusedStatus, AReservationThatCannotBeStoredIsGivenBackAndTriedAgainLater) {
  const auto ticket = queued().ticket;
  store.show(work);
  work.metadata.resource_version = Version{2};
  tell(controller, Reserve{ticket, cpu_admission("main", 2)});
  EXPECT_THAT(
      keep_refusing(*this, store, Verb::SetStatus, work, [&] { return scheduler.unread() != "nothing"; }),
      testing::ElementsAre("Workload: The API server refuses a write of Workload work: a policy forbids it"));
  scheduler.next<Stall>();
  EXPECT_THAT(message_of(settle().status.conditions, names::quota_reserved),
              testing::HasSubstr("a policy forbids it"));
  wait(std::chrono::minutes(5));
  EXPECT_EQ(scheduler.unread(), "Enqueue");
}

TEST_F(RefusedStatus, AnEndThatCannotBeStoredStillFreesTheQuota) {
  admitted();
  tell(controller, End{Basis::of(work), "Succeeded", ""});
  keep_refusing(*this, store, Verb::SetStatus, work, [&] { return scheduler.unread() != "nothing"; });
  EXPECT_EQ(scheduler.unread(), "Release");
}

TEST_F(RefusedStatus, AJobThatCannotBeStartedIsEvictedAndBacksOff) {
  admitted();
  tell(controller, StartRefused{Basis::of(work), "a policy forbids it"});
  EXPECT_EQ(state_of(settle().status.conditions, names::evicted), "True FailedToStart");
  EXPECT_THAT(message_of(work.status.conditions, names::evicted), testing::HasSubstr("a policy forbids it"));
  tell(controller, Stopped{Basis::of(work)});
  EXPECT_FALSE(settle().status.reserved());
  EXPECT_EQ(work.status.requeue_state.requeue_at, as_stored(system.now()) + Seconds(60));
}

class RefusedJobEdit : public Dialogue {
 public:
  StoreProbe<JobControllerEdit> store{*this};
  Probe<JobReportInbox> reports{*this};
  JobControllerHandle controller = started(start_job_controller(environment, store.handle, reports.handle));
  Job job = make<Job>("train", cpu_job("main", 2));
  Workload workload;

  RefusedJobEdit() { store.show(job, make<Namespace>("default"), make<ResourceFlavor>("standard")); }

  void show_with(std::initializer_list<const char*> conditions) {
    workload.status.admission = cpu_admission("main", 2);
    for (const auto* type : conditions)
      set_condition(workload.status.conditions, type, {true, type}, system.now(), 1);
    store.show(workload);
  }

  std::vector<std::string> refuse_until_reported() {
    return keep_refusing(*this, store, Verb::Update, job, [&] { return reports.unread() != "nothing"; });
  }
};

TEST_F(RefusedJobEdit, AWorkloadThatCannotBeCreatedIsShownOnTheJob) {
  EXPECT_THAT(keep_refusing(*this, store, Verb::Create, workload, [] { return false; }),
              testing::ElementsAre(testing::MatchesRegex("Job: .*Workload job-train-.*: a policy forbids it")));
}

TEST_F(RefusedJobEdit, AResumeThatIsRefusedIsReportedWithItsCause) {
  workload = store.accept_next<Workload>(Verb::Create);
  show_with({names::quota_reserved, names::admitted});
  const auto began = system.now();
  EXPECT_EQ(refuse_until_reported().size(), 1);
  EXPECT_EQ(reports.next<StartRefused>().message, "a policy forbids it");
  EXPECT_GE(system.now() - began, WriteRefusal::patience);
}

TEST_F(RefusedJobEdit, AStoppedJobThatCannotBeRestoredGivesItsQuotaBack) {
  workload = store.accept_next<Workload>(Verb::Create);
  show_with({names::quota_reserved, names::admitted});
  store.accept_next<Job>(Verb::Update);
  show_with({names::evicted});
  job = store.accept_next<Job>(Verb::Update);
  refuse_until_reported();
  EXPECT_EQ(reports.unread(), "Stopped");
}

}  // namespace
}  // namespace oncue::test
