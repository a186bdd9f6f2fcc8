#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/common/lookup.hpp"
#include "core/sharding/shard_assignments.hpp"
#include "core/sharding/workload_router.hpp"
#include "testing/objects.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

std::string told(const std::vector<Term>& terms) {
  std::vector<std::string> words;
  words.reserve(terms.size());
  for (const auto& each : terms)
    words.push_back(fmt::format("{}@{}#{}", each.shard.text(), each.process, each.epoch));
  return joined(words, " ");
}

TEST(ShardAssignments, EpochsGoOnFromTheStoredOneAndAStandbyTakesOver) {
  ShardAssignments assignments({});
  assignments.arrive(1, {"first", {Role::Flavors}});
  assignments.arrive(2, {"second", {Role::Flavors}});
  EXPECT_EQ(told(assignments.settle({}).begun), "");
  assignments.continue_after(40);
  EXPECT_EQ(told(assignments.settle({}).begun), "flavors@1#41");
  assignments.depart(1);
  const auto [ended, begun] = assignments.settle({});
  EXPECT_EQ(told(ended), "flavors@1#41");
  EXPECT_EQ(told(begun), "flavors@2#42");
  assignments.arrive(3, {"first", {Role::Flavors}});
  EXPECT_EQ(told(assignments.settle({}).begun), "") << "one that comes back stands by";
}

TEST(ShardAssignments, SchedulersBeginAnewWithAWorkloadControllerButNotTheOtherWayRound) {
  ShardAssignments assignments({});
  assignments.continue_after(0);
  assignments.arrive(1, {"only", {Role::Workloads, Role::Scheduler}});
  assignments.settle({});
  EXPECT_EQ(assignments.fail(2, {}), Duration(100));
  EXPECT_EQ(told(assignments.settle({}).ended), "scheduler@1#2");
  EXPECT_EQ(told(assignments.settle(Time(Duration(100))).begun), "scheduler@1#3");
  assignments.fail(1, {});
  EXPECT_EQ(told(assignments.settle({}).ended), "workloads@1#1 scheduler@1#3");
}

TEST(ShardAssignments, ThePartsOfARoleSpreadOverTheNodesThatOfferIt) {
  ShardAssignments assignments({.schedulers = 3});
  assignments.continue_after(0);
  assignments.arrive(1, {"first", {Role::Scheduler}});
  assignments.settle({});
  assignments.arrive(2, {"second", {Role::Scheduler}});
  EXPECT_EQ(told(assignments.settle({}).begun), "scheduler/0@2#4");
}

PendingWorkload waiting(int cores) { return pending_workload("job", "main", cpu_footprint(cores), {}); }

/// Two schedulers, and the queue "main", which is the second's. One workload waits in it.
class Dispatching : public testing::Test {
 protected:
  Dispatching() {
    router.observe(
        {{share(make<LocalQueue>("main", leading_to("main")))}, {share(make<ResourceFlavor>("standard"))}});
    give_main_to("1");
    router.update(key, waiting(2));
    router.workload_controller_caught_up(0);
    for (const auto scheduler : {0U, 1U}) router.add_scheduler(scheduler);
  }

  void give_main_to(const std::string& scheduler) {
    auto queue = make<ClusterQueue>("main", cpu_queue(4));
    queue.metadata.labels[scheduler_label] = scheduler;
    queue.metadata.resource_version = Version{++version};
    router.observe({{share(queue)}});
  }

  Reserve reservation_by(std::uint32_t scheduler) {
    return {std::get<PendingWorkload>(heard[scheduler]).ticket, cpu_admission("main", 2)};
  }

  const Key key{"default", "job"};
  std::uint64_t version = 0;
  std::map<std::uint32_t, WorkloadState> heard;
  std::map<std::uint32_t, bool> deciding;
  WorkloadRouter router{
      {.schedulers = 2},
      false,
      {[](auto, const auto&) {},
       [this](auto scheduler, const Key&, const WorkloadState& state) { heard[scheduler] = state; },
       [this](auto scheduler, const auto&) { deciding[scheduler] = false; },
       [this](auto scheduler) { deciding[scheduler] = true; }}};
};

TEST_F(Dispatching, ADecisionOfTheOldOwnerIsRefusedEvenIfTheTreeHasComeBack) {
  EXPECT_EQ(heard[0].index(), 0U) << "only the owner hears of what waits";
  const auto late = reservation_by(1);
  give_main_to("0");
  EXPECT_EQ(heard[1].index(), 0U);
  EXPECT_FALSE(router.forward_decision(1, late));
  EXPECT_FALSE(router.forward_decision(1, reservation_by(0)));
  give_main_to("1");
  EXPECT_FALSE(router.forward_decision(1, late));
  EXPECT_TRUE(deciding[0] && deciding[1]);
  EXPECT_EQ(std::get<Reserve>(router.forward_decision(1, reservation_by(1)).value()).ticket, waiting(2).ticket);
}

TEST_F(Dispatching, ALateReservationIsRefusedThoughItsLocalQueueHasGone) {
  give_main_to("0");
  const auto late = reservation_by(0);
  router.observe({{share(make<LocalQueue>("main", leading_to("main"))), true}});
  give_main_to("1");
  EXPECT_FALSE(router.forward_decision(0, late));
  EXPECT_NE(reservation_by(0).ticket, late.ticket) << "its sender is made to undo the charge";
}

TEST_F(Dispatching, ANewSchedulerStartsFromTheDecisionsThatAreNotYetStored) {
  const auto reservation = reservation_by(1);
  router.forward_decision(1, reservation);
  router.forward_decision(
      1, Preempt{reservation.ticket, PreemptionReason::InClusterQueue, {{"default", "big"}, "big"}});
  router.update(key, ReservingWorkload{waiting(2), reservation.admission});
  router.remove_scheduler(1);
  heard.clear();
  router.add_scheduler(1);
  const auto& reserving = std::get<ReservingWorkload>(heard[1]);
  EXPECT_EQ(reserving.admission, reservation.admission);
  EXPECT_TRUE(reserving.evicting);
  EXPECT_EQ(reserving.preempted_by, "big");
}

TEST_F(Dispatching, ATreeThatComesToShareNodesGoesToTheFirstScheduler) {
  auto flavor = make<ResourceFlavor>("standard");
  flavor.spec.topology_name = "racks";
  flavor.metadata.resource_version = Version{9};
  router.observe({{share(flavor)}});
  EXPECT_TRUE(router.owns(0, {ClusterQueue::kind, {.name = "main"}}));
  EXPECT_TRUE(std::holds_alternative<PendingWorkload>(heard[0]));
}

TEST_F(Dispatching, AWorkloadThatBringsTheSchedulerDownTwiceIsLeftOutUntilItChanges) {
  EXPECT_FALSE(router.blame({Workload::kind, key}));
  EXPECT_TRUE(router.blame({Workload::kind, key}));
  router.remove_scheduler(1);
  router.add_scheduler(1);
  EXPECT_TRUE(std::holds_alternative<BlockedWorkload>(heard[1]));
  EXPECT_THAT(describe(*std::get<Unfit>(router.notice_for({Workload::kind, key}, "oops").value()).reason),
              testing::EndsWith("oops"));
  auto changed = waiting(1);
  ++changed.ticket.revision;
  router.update(key, changed);
  EXPECT_TRUE(std::holds_alternative<PendingWorkload>(heard[1]));
}

}  // namespace
}  // namespace oncue::test
