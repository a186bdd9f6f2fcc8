// The four races of docs/races.md, each with its order of messages forced.
#include "tests/support/workload_dialogue.hpp"

namespace oncue::test {
namespace {

using Races = WorkloadDialogue;

Verdict retry(const Workload& workload, Time now, int delay) {
  return {Basis::of(workload), {"capacity", CheckState::Retry, "no stock", now, delay, 1}};
}

enum class Backoff { Provisioning, OutsideCheck, Readiness };

class RacesAfter : public WorkloadDialogue, public testing::WithParamInterface<Backoff> {};

TEST_P(RacesAfter, DevicesAreStillChargedAfterABackoff) {
  work = with_devices();
  admitted({"capacity"}, claim_template(), device_class());
  if (GetParam() == Backoff::Provisioning) {
    tell(controller, retry(work, system.now(), 60));
  } else if (GetParam() == Backoff::OutsideCheck) {
    work.status.admission_checks = {{"capacity", CheckState::Retry, "", system.now(), 60}};
    store.show(work);
  } else {
    wait(std::chrono::minutes(30));
  }
  tell(controller, Stopped{Basis::of(settle())});
  EXPECT_FALSE(settle().status.reserved());
  wait(Seconds(59));
  EXPECT_TRUE(scheduler.all<Enqueue>().empty());

  wait(Seconds(1));
  settle();
  const Resources charged{{"cpu", Quantity::of(2)}, {"devices", Quantity::of(3)}};
  EXPECT_EQ(scheduler.all<Enqueue>().at(0).pending.footprint->pod_sets().front().per_pod, charged);
}

INSTANTIATE_TEST_SUITE_P(EachKind, RacesAfter,
                         testing::Values(Backoff::Provisioning, Backoff::OutsideCheck, Backoff::Readiness));

TEST_F(Races, ALoneMisfitGetsItsConditionThoughTheWriteKeepsConflicting) {
  tell(controller,
       Unfit{queued().ticket, share(PendingReason{reason::NoFlavorFits{
                                  {{"main", {reason::QuotaInUse{"standard", "cpu", Quantity::of(1)}}}}}})});
  for (int conflicts = 0; conflicts < 5; ++conflicts)
    store.conflict(store.next_write<Workload>(Verb::SetStatus), work);
  EXPECT_EQ(message_of(settle().status.conditions, names::quota_reserved),
            "couldn't assign flavors to pod set main: insufficient unused quota for cpu in flavor standard, 1 "
            "more needed");
}

/// The string gives the order of three events: the provisioning Retry (R), the readiness timeout (T), and the
/// store's answers (A).
class RacesInOrder : public WorkloadDialogue,
                     public testing::WithParamInterface<std::tuple<std::string, int>> {};

TEST_P(RacesInOrder, AProvisioningRetryAndAReadinessTimeoutMakeOneEvictionAndOneRelease) {
  const auto& [order, delay] = GetParam();
  admitted({"capacity"});
  const auto running = work;
  wait(std::chrono::minutes(30) - Duration(1));
  const auto meeting = system.now() + Duration(1);
  for (const char event : order) {
    if (event == 'R') post(controller, retry(running, meeting, delay));
    if (event == 'T') system.move_clock_to(meeting);
    if (event == 'A') {
      system.run_until_idle();
      settle();
    }
  }
  tell(controller, Stopped{Basis::of(work)});
  const auto status = settle().status;

  EXPECT_EQ(status.eviction_count(), 1);
  EXPECT_EQ(scheduler.all<Release>().size(), 1);
  EXPECT_EQ(status.admission_checks.at(0).retry_count, 1);
  // The timeout counts unless the workload had been evicted before it fell due. Its delay is 60 seconds.
  const bool timed_out = order != "RATA";
  EXPECT_EQ(status.requeue_state.count.value_or(0), timed_out ? 1 : 0);
  EXPECT_EQ(status.requeue_state.requeue_at, meeting + Seconds(std::max(delay, timed_out ? 60 : 0)));
}

INSTANTIATE_TEST_SUITE_P(Every, RacesInOrder,
                         testing::Combine(testing::Values("RATA", "TARA", "RTA", "TRA"),
                                          testing::Values(10, 300)));

TEST_F(Races, AConditionAddedBetweenTheDecisionAndItsWriteSurvives) {
  tell(controller, Reserve{queued().ticket, cpu_admission("main", 2)});
  const auto stale = store.next_write<Workload>(Verb::SetStatus);
  set_condition(work.status.conditions, "example.com/Audited", {true, "Seen", ""}, system.now(), 1);
  const auto newer = store.conflict(stale, work);

  const auto write = store.next_write<Workload>(Verb::SetStatus).object;
  EXPECT_EQ(write.metadata.resource_version, newer.metadata.resource_version);
  EXPECT_EQ(state_of(write.status.conditions, "example.com/Audited"), "True Seen");
  EXPECT_TRUE(write.status.admitted());
}

TEST_F(Races, ALateOrRepeatedRetryNeitherWedgesNorEvictsTwice) {
  tell(controller, Reserve{queued().ticket, cpu_admission("main", 2), {.checks = {"budget"}}});
  for (int repeat = 0; repeat < 2; ++repeat) {
    settle();
    work.status.admission_checks.at(0).state = CheckState::Retry;
    store.show(work);
  }
  const auto status = settle().status;
  EXPECT_EQ(status.eviction_count(), 1);
  EXPECT_EQ(status.admission_checks.at(0).state, CheckState::Pending);
  EXPECT_THAT(scheduler.unread(), testing::EndsWith("Enqueue"));
}

}  // namespace
}  // namespace oncue::test
