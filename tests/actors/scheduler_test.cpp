#include "actors/scheduler/scheduler_actor.hpp"
#include "testing/dialogue.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

class SchedulerActor : public Dialogue {
 public:
  StoreProbe<SchedulerEdit> store{*this};
  Probe<DecisionInbox> workloads{*this};
  SchedulerHandle scheduler = started(start_scheduler(environment, store.handle, workloads.handle));
  std::uint64_t arrivals = 0;

  /// The queues "main" and "other", with four cores each.
  void show_queues(const std::string& spec) {
    workloads.next<Introduce>();
    store.show(make<Namespace>("default"), make<ResourceFlavor>("standard"),
               make<ClusterQueue>("main", cpu_queue(4, spec)), make<LocalQueue>("main", leading_to("main")),
               make<ClusterQueue>("other", cpu_queue(4, spec)), make<LocalQueue>("other", leading_to("other")));
  }

  void start(const std::string& spec = "{}") {
    show_queues(spec);
    tell(scheduler, CaughtUp{});
  }

  void enqueue(const std::string& name, int cores, int priority = 0, const std::string& queue = "main") {
    tell(scheduler, Enqueue{pending_workload(name, queue, cpu_footprint(cores), {priority, {}, ++arrivals})});
  }

  void charge(const std::string& name, int cores, int priority = 0, const std::string& queue = "main") {
    tell(scheduler, Charge{reserving_workload(name, queue, cores, {priority, {}, ++arrivals})});
    workloads.all<Restate>();
  }

  void release(const std::string& name) { tell(scheduler, Release{{"default", name}}); }

  template <class Message>
  std::string names_in() {
    std::string names;
    for (const auto& message : workloads.all<Message>()) names += " " + message.ticket.key.name;
    return names.empty() ? names : names.substr(1);
  }
};

TEST_F(SchedulerActor, DecidesNothingUntilItHasEveryReservation) {
  show_queues("{}");
  enqueue("new", 2);
  charge("old", 4);
  EXPECT_EQ(workloads.unread(), "nothing");

  tell(scheduler, CaughtUp{});
  EXPECT_THAT(describe(*workloads.next<Unfit>().reason),
              HasSubstr("insufficient unused quota for cpu in flavor standard"));
}

TEST_F(SchedulerActor, ChargesAtOnceAndUndoesThatOnlyOnARefusal) {
  start();
  enqueue("first", 3);
  EXPECT_EQ(workloads.next<Reserve>().admission, cpu_admission("main", 3));
  enqueue("second", 3);
  wait(std::chrono::hours(1));
  EXPECT_EQ(workloads.unread(), "Unfit");

  release("first");
  EXPECT_EQ(names_in<Reserve>(), "second");
}

TEST_F(SchedulerActor, SaysWhyOnceWhileOnlyTheAmountsChange) {
  start();
  for (const auto* name : {"a", "b", "c", "d"}) charge(name, 1);
  enqueue("large", 4);
  EXPECT_EQ(names_in<Unfit>(), "large");
  for (const auto* name : {"a", "b", "c"}) release(name);
  EXPECT_EQ(workloads.unread(), "nothing");
}

TEST_F(SchedulerActor, UnderStrictFifoTheOthersWaitBehindTheHead) {
  start("queueingStrategy: StrictFIFO");
  charge("running", 2);
  enqueue("head", 3);
  enqueue("small", 1);
  EXPECT_THAT(describe(*workloads.all<Unfit>().at(1).reason), HasSubstr("Waiting behind other workloads"));
  EXPECT_EQ(workloads.unread(), "nothing");
}

TEST_F(SchedulerActor, NamesTheQueueThatIsMissing) {
  start();
  enqueue("lost", 1, 0, "absent");
  EXPECT_EQ(describe(*workloads.next<Unfit>().reason), "LocalQueue absent doesn't exist");
  store.show(make<LocalQueue>("absent", leading_to("nowhere")));
  EXPECT_EQ(describe(*workloads.next<Unfit>().reason), "ClusterQueue nowhere doesn't exist");
}

TEST_F(SchedulerActor, HoldsWhatAPreemptionFreesAndEvictsEachVictimOnce) {
  start("{cohortName: all, preemption: {withinClusterQueue: LowerPriority}}");
  charge("quick", 2);
  charge("slow", 2);
  charge("neighbour", 4, 0, "other");
  enqueue("urgent", 4, 10);
  EXPECT_EQ(names_in<Preempt>(), "quick slow");

  release("quick");
  enqueue("later", 2, 99);
  enqueue("borrower", 2, 0, "other");
  EXPECT_EQ(names_in<Reserve>() + names_in<Preempt>(), "");

  release("slow");
  EXPECT_EQ(names_in<Reserve>(), "urgent");
}

TEST_F(SchedulerActor, TwoPreemptorsNeverCountOnTheSameQuota) {
  start("{cohortName: all, preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}}");
  charge("older", 4, 1);
  charge("borrower", 4, 0);
  enqueue("owner", 4, 0, "other");
  EXPECT_EQ(names_in<Preempt>(), "borrower");
  enqueue("urgent", 4, 10);
  EXPECT_EQ(names_in<Preempt>(), "older");
}

TEST_F(SchedulerActor, UnderStrictFifoANewHeadTakesTheHoldOver) {
  start("{queueingStrategy: StrictFIFO, preemption: {withinClusterQueue: LowerPriority}}");
  charge("victim", 4);
  enqueue("urgent", 4, 10);
  enqueue("more-urgent", 4, 20);
  release("victim");
  EXPECT_EQ(names_in<Preempt>(), "victim");
  EXPECT_EQ(names_in<Reserve>(), "more-urgent");
}

TEST_F(SchedulerActor, LetsGoOfAHoldWhenThePreemptorIsDeleted) {
  start("preemption: {withinClusterQueue: LowerPriority}");
  charge("quick", 2);
  charge("slow", 2);
  enqueue("urgent", 4, 10);
  release("quick");
  enqueue("modest", 2);
  release("urgent");
  EXPECT_EQ(names_in<Reserve>(), "modest");
}

TEST_F(SchedulerActor, RoomThatIsComingGoesToTheNextThatCouldPreemptForIt) {
  start("preemption: {withinClusterQueue: LowerPriority}");
  charge("quick", 2);
  charge("slow", 2);
  enqueue("first", 4, 10);
  EXPECT_EQ(names_in<Preempt>(), "quick slow");
  enqueue("second", 4, 10);
  release("first");
  enqueue("quick", 2);
  EXPECT_EQ(names_in<Reserve>(), "");
  enqueue("slow", 2);
  EXPECT_EQ(names_in<Reserve>(), "second");
  EXPECT_EQ(names_in<Preempt>(), "");
}

TEST_F(SchedulerActor, RoomThatIsComingIsNotHeldForOneThatCouldNotPreemptForIt) {
  start("preemption: {withinClusterQueue: LowerPriority}");
  charge("quick", 2);
  charge("slow", 2);
  enqueue("first", 4, 10);
  enqueue("equal", 4);
  release("first");
  enqueue("quick", 2);
  EXPECT_EQ(names_in<Reserve>(), "quick");
}

}  // namespace
}  // namespace oncue::test
