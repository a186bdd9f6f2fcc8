#include <gmock/gmock.h>

#include "core/explain/brief_reason.hpp"
#include "core/explain/target.hpp"
#include "core/explain/use_history.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

TEST(BriefReasons, FollowTheWordsOfTheStoredReasons) {
  using namespace reason;
  const auto room = [](std::int32_t pods) {
    return AwaitingRoom{{{"main", {FlavorFull{"f", {"cpu"}, pods}}}}};
  };
  const auto unfit = [](FlavorProblem problem) { return NoFlavorFits{{{"main", {std::move(problem)}}}}; };
  for (const auto& [why, word] : std::vector<std::pair<PendingReason, std::string>>{
           {room(0), "Quota"},
           {room(2), "QuotaOrNodes"},
           {StartPromise{.room = room(0)}, "Promised"},
           {StartPromise{.kind = StartPromise::Kind::Borrowing}, "RoomKept"},
           {StartPromise{.start = never}, "RoomKept"},
           {Behind{"main"}, "InLine"},
           {AwaitingVictims{}, "Preempting"},
           {OverBudget{}, "Budget"},
           {OverBudget{.why = OverBudget::Why::NotCounted}, "Budget"},
           {OverUserLimit{}, "UserLimit"},
           {TimeLimitTooLong{}, "TimeLimit"},
           {ClusterQueueInactive{"main"}, "QueueInactive"},
           {AwaitingPodsReady{}, "OthersNotReady"},
           {NamespaceNotSelected{}, "NamespaceNotAllowed"},
           {unfit(NotEnoughNodes{}), "Nodes"},
           {unfit(ExceedsCapacity{}), "TooLarge"},
           {unfit(AffinityMismatch{}), "NoFlavor"}})
    EXPECT_EQ(brief_reason_in(describe(why)), word) << describe(why);
}

TEST(Targets, ADeploymentLeadsThroughItsReplicaSetToThePodThatWaits) {
  ClusterView view;
  for (const std::string name : {"a", "b"}) {
    const OwnerReference set{"apps/v1", "ReplicaSet", "model-5d9", "set", true};
    view.observe({share(Pod{{.name = name,
                             .namespace_ = "team",
                             .labels = {{"pod-template-hash", "5d9"}},
                             .owner_references = {set}}})});
    view.observe({share(Workload{{.name = "pod-" + name,
                                  .namespace_ = "team",
                                  .uid = name,
                                  .owner_references = {{"v1", "Pod", name, name, true}}},
                                 {.active = name == "b"}})});
  }
  for (const auto& [kind, name] :
       {std::pair("Deployments", "model"), {"replicaset", "model-5d9"}, {"pod", "b"}})
    EXPECT_EQ(find_target(view, kind, {"team", name}).value().workload.name, "pod-b") << kind;
  EXPECT_EQ(find_target(view, "deployment", {"team", "model"})->phases.size(), 2);
  EXPECT_EQ(find_target(view, "deployment", {"other", "model"}), std::nullopt);
}

TEST(UseHistory, StaysSmallAndKeepsTheMeanAndTheLatestSteps) {
  UseHistory history;
  Catalog catalog;
  auto queue = make<ClusterQueue>("main", cpu_queue(8, "cohortName: lab"));
  catalog.observe({share(queue)});
  const Time begin(Seconds(1'000'000));
  constexpr int steps = 5000;
  for (int step = 0; step < steps; ++step) {
    queue.status.flavors_reservation = {{"standard", {{"cpu", Quantity::of(step % 2 == 0 ? 8 : 2)}}}};
    history.observe({share(queue)}, begin + Seconds(10 * step));
  }
  for (const Subject& subject :
       {Subject{ClusterQueue::kind, {.name = "main"}}, Subject{Cohort::kind, {.name = "lab"}}}) {
    const auto samples = history.of(subject, catalog).at({"standard", "cpu"});
    ASSERT_EQ(samples.size(), UseHistory::most_samples);
    double area = 0;
    for (std::size_t index = 1; index < samples.size(); ++index)
      area += samples[index - 1].used *
              std::chrono::duration<double>(samples[index].time - samples[index - 1].time).count();
    EXPECT_NEAR(area, 10.0 * (5 * steps - 2), 1e-3);
    EXPECT_NEAR(samples[samples.size() - 2].used, 8, 1e-9);
    EXPECT_NEAR(samples.back().quota, 8, 1e-9);
  }
}

}  // namespace
}  // namespace oncue::test
