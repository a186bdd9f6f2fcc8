#include "actors/workload_controller/workload_controller.hpp"

#include "tests/support/workload_dialogue.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;
using WorkloadController = WorkloadDialogue;

TEST_F(WorkloadController, TellsOfEveryWorkloadBeforeItSaysThatItHasCaughtUp) {
  start();
  EXPECT_EQ(scheduler.unread(), "nothing");
  store.show(work);
  EXPECT_EQ(scheduler.unread(), "Enqueue CaughtUp");
}

TEST_F(WorkloadController, StoresAReservationAndItsAdmissionInOneWrite) {
  tell(controller, Reserve{queued().ticket, cpu_admission("main", 2)});
  const auto write = store.next_write<Workload>(Verb::SetStatus);
  EXPECT_TRUE(write.object.status.admitted());
  EXPECT_EQ(scheduler.unread(), "nothing");

  store.accept(write);
  EXPECT_TRUE(scheduler.next<Charge>().occupant.admitted);
  EXPECT_TRUE(store.has_no_write());
}

TEST_F(WorkloadController, RefusesAReservationOnceTheWorkloadHasBeenResized) {
  const auto before = queued();
  tell(controller, Reserve{before.ticket, cpu_admission("main", 2)});
  store.conflict(store.next_write<Workload>(Verb::SetStatus), make<Workload>("work", cpu_workload("main", 3)));
  EXPECT_GT(scheduler.next<Enqueue>().pending.ticket.revision, before.ticket.revision);

  tell(controller, Reserve{before.ticket, cpu_admission("main", 2)});
  EXPECT_TRUE(store.has_no_write());
}

TEST_F(WorkloadController, FindsOutByReadingWhatBecameOfAWriteWhoseAnswerWasLost) {
  tell(controller, Reserve{queued().ticket, cpu_admission("main", 2)});
  const auto lost = store.next_write<Workload>(Verb::SetStatus);
  wait(Seconds(5));
  EXPECT_EQ(scheduler.unread(), "nothing") << "a timeout is not a refusal";

  store.accept(store.next_write<Workload>(Verb::Read));
  EXPECT_EQ(scheduler.next<Charge>().occupant.admission, lost.object.status.admission);
}

TEST_F(WorkloadController, FreesQuotaOnlyOnceTheJobHasStoppedAndThatIsStored) {
  const auto ticket = admitted();
  tell(controller, Preempt{ticket, PreemptionReason::InClusterQueue});
  const auto evicted = store.accept_next<Workload>(Verb::SetStatus);
  EXPECT_TRUE(scheduler.next<Charge>().occupant.evicting);

  tell(controller, Stopped{Basis::of(evicted)});
  const auto release = store.next_write<Workload>(Verb::SetStatus);
  EXPECT_EQ(scheduler.unread(), "nothing");
  EXPECT_EQ(store.accept(release).status.eviction_count(), 1);
  EXPECT_EQ(scheduler.unread(), "Enqueue");
}

TEST_F(WorkloadController, DropsAReportFromAnEarlierAttempt) {
  tell(controller, Preempt{admitted(), PreemptionReason::InClusterQueue});
  const auto first_eviction = settle();
  tell(controller, Stopped{Basis::of(first_eviction)});
  settle();
  const auto second = scheduler.all<Enqueue>().back().pending.ticket;
  tell(controller, Reserve{second, cpu_admission("main", 2)});
  settle();
  tell(controller, Preempt{second, PreemptionReason::InClusterQueue});
  settle();

  tell(controller, Stopped{Basis::of(first_eviction)});
  EXPECT_TRUE(store.has_no_write());
}

TEST_F(WorkloadController, AfterARestartDropsAReportOnACopyOlderThanItsFirst) {
  tell(controller, Preempt{admitted(), PreemptionReason::InClusterQueue});
  const auto evicted = settle();
  StoreProbe<WorkloadControllerEdit> same_store{*this};
  const auto successor = started(start_workload_controller(environment, same_store.handle));
  same_store.show(evicted);

  tell(successor, Stopped{{evicted.metadata.key(), evicted.metadata.uid, Version{0}}});
  EXPECT_TRUE(same_store.has_no_write()) << "it may be of an earlier attempt";
  tell(successor, Stopped{{evicted.metadata.key(), evicted.metadata.uid, Version{1}}});
  EXPECT_FALSE(same_store.accept_next<Workload>(Verb::SetStatus).status.reserved());
}

TEST_F(WorkloadController, DeactivatesInThreeWritesWhenACheckRejects) {
  tell(controller,
       Reserve{queued(provisioning_check("budget")).ticket, cpu_admission("main", 2), {.checks = {"budget"}}});
  tell(controller, Verdict{Basis::of(settle()), {"budget", CheckState::Rejected, "no money", system.now()}});
  EXPECT_EQ(
      state_of(store.accept_next<Workload>(Verb::SetStatus).status.conditions, names::deactivation_target),
      "True AdmissionCheck");
  EXPECT_FALSE(store.accept_next<Workload>(Verb::Update).spec.active);
  const auto status = store.accept_next<Workload>(Verb::SetStatus).status;
  EXPECT_FALSE(status.reserved());
  EXPECT_THAT(message_of(status.conditions, names::evicted), HasSubstr("no money"));
  EXPECT_EQ(scheduler.all<Release>().size(), 1);
}

TEST_F(WorkloadController, DoesNotAdmitAWorkloadThatIsBeingDeleted) {
  tell(controller,
       Reserve{queued(provisioning_check("budget")).ticket, cpu_admission("main", 2), {.checks = {"budget"}}});
  auto deleted = settle();
  deleted.metadata.deletion_timestamp = system.now();
  deleted.metadata.finalizers = {"example.com/hold"};
  store.show(deleted);
  tell(controller, Verdict{Basis::of(deleted), {"budget", CheckState::Ready, "paid", system.now()}});
  const auto status = settle().status;
  EXPECT_TRUE(status.checks_passed());
  EXPECT_FALSE(status.admitted());
}

TEST_F(WorkloadController, QueuesAWorkloadOnceItsMissingInputArrives) {
  start();
  store.show(with_devices());
  EXPECT_THAT(message_of(settle().status.conditions, names::quota_reserved),
              HasSubstr("ResourceClaimTemplate claim doesn't exist"));
  EXPECT_TRUE(scheduler.all<Enqueue>().empty());

  store.show(claim_template(), device_class());
  EXPECT_EQ(scheduler.all<Enqueue>().size(), 1);
}

}  // namespace
}  // namespace oncue::test
