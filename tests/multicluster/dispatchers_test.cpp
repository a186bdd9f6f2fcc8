#include "tests/support/dispatch_test.hpp"

namespace oncue::test {
namespace {

class Dispatchers : public DispatchTest {
 public:
  /// Makes the worker answer that a workload would start after `delay`.
  void answer_with(int number, Duration delay) {
    worker(number).route.inject([this, delay](const HttpRequest& request) {
      if (!request.target.ends_with("/explanations")) return RequestFault{};
      const auto now = environment.now();
      const Json item{{"state", "waiting"},
                      {"outlook", delay == Duration{} ? "starts" : "waits"},
                      {"why", "it is full"},
                      {"start", {{"time", format_time(now + delay)}}}};
      return RequestFault{
          .answer = HttpResponse{200, to_text({{"time", format_time(now)}, {"items", Json::array({item})}})}};
    });
  }

  /// Each worker is full of work that a job of the class "high" preempts, and that takes 30 s to stop.
  void fill_with_preemptible_work(int workers) {
    create(manager(), "WorkloadPriorityClass", "high", yaml("value: 9"));
    for (int number = 1; number <= workers; ++number) {
      patch(worker(number), "ClusterQueue", "main", "spec: {preemption: {withinClusterQueue: LowerPriority}}");
      occupy(number, 4, "metadata: {annotations: {play.oncue/stop-time: 30s}}");
    }
  }
};

constexpr auto urgent = "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}";

TEST_F(Dispatchers, TheIncrementalOneAddsWorkersEveryFiveMinutes) {
  start_clusters({1, 1, 1, 1, 4},
                 "multiKueue: {dispatcherName: kueue.x-k8s.io/multikueue-dispatcher-incremental, "
                 "incrementalDispatcherConfig: {stepSize: 2}}");
  submit("a", 2);
  wait(Seconds(299));
  EXPECT_THAT(status_of("a").nominated_cluster_names, ElementsAre("worker1", "worker2"));
  EXPECT_THAT(notes_of("a"), HasSubstr("worker3, worker4, worker5: it is not nominated"));
  wait(Seconds(2));
  EXPECT_THAT(status_of("a").nominated_cluster_names, ElementsAre("worker1", "worker2", "worker3", "worker4"));
  wait(minutes(5));
  EXPECT_EQ(running(), "worker5: a");
}

TEST_F(Dispatchers, AnOutsideOneIsObeyed) {
  start_clusters({1, 4, 4}, "multiKueue: {dispatcherName: example.com/own}");
  submit("a", 2);
  wait(minutes(1));
  EXPECT_EQ(copies_on(worker(1)) + copies_on(worker(2)), "");
  const auto name = workload_of("a")->metadata.name;
  patch(manager(), "Workload", name, "status: {nominatedClusterNames: [worker1]}", "/status");
  EXPECT_EQ(copies_on(worker(1)), "Workload/" + name);
  patch(manager(), "Workload", name, "status: {nominatedClusterNames: [worker3]}", "/status");
  EXPECT_EQ(copies_on(worker(1)), "");
  EXPECT_EQ(running(), "worker3: a");
}

TEST_F(Dispatchers, AllAtOnceEveryWorkerPreempts) {
  start_clusters();
  fill_with_preemptible_work(2);
  submit("a", 4, urgent);
  EXPECT_EQ(running(), "");
}

TEST_F(Dispatchers, ByEarliestStartOnlyTheChosenWorkerPreempts) {
  start_clusters({4, 4, 4}, "multiKueue: {dispatcherName: oncue/earliest-start}");
  fill_with_preemptible_work(3);
  answer_with(1, minutes(10));
  answer_with(2, Seconds(30));
  answer_with(3, minutes(2));
  submit("a", 4, urgent);
  wait(Seconds(5));
  EXPECT_THAT(notes_of("a"), HasSubstr("worker1, worker3: it would start no sooner there: it is full"));
  answer_with(3, {});
  wait(minutes(1));
  EXPECT_EQ(running(), "worker1: local, worker2: a, worker3: local");
}

TEST_F(Dispatchers, ByEarliestStartAWaitingJobMovesToAWorkerThatHasFreedUp) {
  start_clusters({4, 4}, "multiKueue: {dispatcherName: oncue/earliest-start}");
  for (const int number : {1, 2}) {
    occupy(number, 4);
    answer_with(number, minutes(60 * number));
  }
  submit("a", 4);
  wait(minutes(5));
  EXPECT_THAT(status_of("a").nominated_cluster_names, ElementsAre("worker1"));
  erase(worker(2), "Job", "local");
  answer_with(2, {});
  wait(minutes(1));
  EXPECT_EQ(running(), "worker1: local, worker2: a");
  EXPECT_EQ(copies_on(worker(1)), "");
}

TEST_F(Dispatchers, ByEarliestStartAWaitingWorkloadIsNotRewrittenInEachRound) {
  start_clusters({1, 1}, "multiKueue: {dispatcherName: oncue/earliest-start}");
  for (const int number : {1, 2}) answer_with(number, minutes(60 * number));
  submit("a", 4);
  wait(minutes(2));
  const auto before = workload_of("a");
  wait(minutes(3));
  EXPECT_EQ(workload_of("a"), before);
  EXPECT_THAT(notes_of("a"), HasSubstr("worker2: it would start no sooner there: it is full"));
}

TEST_F(Dispatchers, ByEarliestStartAWorkerThatRefusesTheCopyIsPassedOver) {
  start_clusters({4, 4}, "multiKueue: {dispatcherName: oncue/earliest-start}");
  for (const int number : {1, 2}) answer_with(number, {});
  patch(manager(), "ClusterQueue", "main", "spec: {stopPolicy: Hold}");
  submit("a");
  create(worker(1), "Workload", workload_of("a")->metadata.name, cpu_workload("main", 1));
  patch(manager(), "ClusterQueue", "main", "spec: {stopPolicy: None}");
  wait(minutes(1));
  EXPECT_EQ(running(), "worker2: a");
}

TEST_F(Dispatchers, ByEarliestStartWorkersThatCannotAnswerTakeTurns) {
  start_clusters({1, 1, 4}, "multiKueue: {dispatcherName: oncue/earliest-start}");
  submit("a", 2);
  EXPECT_THAT(status_of("a").nominated_cluster_names, ElementsAre("worker1"));
  wait(Seconds(10));
  EXPECT_EQ(running(), "worker3: a");
}

TEST_F(Dispatchers, ByEarliestStartAHungWorkerIsPassedOver) {
  start_clusters({4, 4}, "multiKueue: {dispatcherName: oncue/earliest-start}");
  answer_with(2, {});
  worker(1).route.hang();
  submit("a");
  wait(Seconds(4));
  EXPECT_EQ(running(), "worker2: a");
}

TEST_F(Dispatchers, UnderOrchestratedPreemptionOneWorkerPreemptsAtATime) {
  constexpr auto gate = "featureGates: {MultiKueueOrchestratedPreemption: true}";
  start_manager(100, gate);
  for (const auto* name : {"worker1", "worker2"}) connect(start_worker(name, 4, gate).name);
  wait(Seconds(1));
  fill_with_preemptible_work(2);
  submit("a", 4, urgent);
  wait(minutes(1));
  EXPECT_EQ(running(), "worker1: a, worker2: local");
}

}  // namespace
}  // namespace oncue::test
