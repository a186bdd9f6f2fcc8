#include "core/common/lookup.hpp"
#include "core/explain/blind_spots.hpp"
#include "core/schema/codec.hpp"
#include "tests/simulation/world.hpp"
#include "tests/support/explaining.hpp"

namespace oncue::test {
namespace {

using testing::HasSubstr;

TEST_F(Explaining, AJobThatWaitsForTerminatingPodsIsToldWhoseAndUntilWhen) {
  start_plane();
  create_queue("main", cpu_queue(4, "preemption: {withinClusterQueue: LowerPriority}"));
  create("WorkloadPriorityClass", "high", yaml("value: 100"));
  submit("victim", "main", 4, R"({metadata: {annotations: {play.oncue/stop-time: 300s}},
                                  spec: {template: {spec: {terminationGracePeriodSeconds: 300}}}})");
  const auto evicted = system.now();
  submit("urgent", "main", 4, "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}");
  EXPECT_THAT(words_on("urgent"), HasSubstr("Why: the pods of Job default/victim have yet to stop"));
  EXPECT_EQ(summary_on("victim").why,
            "it must make room for Job default/urgent, which goes first in its ClusterQueue");
  EXPECT_EQ(explanation_of("urgent").forecast->start, evicted + Seconds(300));
  wait(Seconds(299));
  EXPECT_EQ(running(), "urgent");
}

TEST_F(Explaining, AStartIsNotAssuredUntilItIsPromised) {
  start_plane();
  create_queue("main", cpu_queue(4));
  const auto* an_hour = "metadata: {labels: {kueue.x-k8s.io/max-exec-time-seconds: '3600'}}";
  const auto end = format_time(system.now() + Seconds(3630));
  submit("first", "main", 3, an_hour);
  submit("head", "main", 4);
  EXPECT_THAT(words_on("head"), HasSubstr("not assured: workloads that come later may pass it"));
  EXPECT_THAT(words_on("head"), HasSubstr("kubectl annotate clusterqueue main oncue/backfill=Easy"));

  patch("ClusterQueue", "main", "metadata: {annotations: {oncue/backfill: Easy}}");
  submit("long", "main", 1, an_hour);
  EXPECT_THAT(words_on("head"),
              HasSubstr("promised by " + end + ", in 1h, at the latest. It waits for Job default/first"));
  EXPECT_THAT(words_on("long"), HasSubstr("it could start now, but might delay Job default/head"));
  EXPECT_THAT(words_on("long"), HasSubstr("a time limit that ends by " + end));
}

TEST_F(Explaining, ItTellsBothSidesHowLongAVictimIsProtected) {
  start_plane();
  create_queue("main",
               merged(cpu_queue(4, "preemption: {withinClusterQueue: LowerPriority}"),
                      "metadata: {annotations: {oncue/min-run-time: 10m, oncue/preemption-notice: 1m}}"));
  create("WorkloadPriorityClass", "high", yaml("value: 100"));
  const auto safe_until = system.now() + Seconds(600);
  submit("victim", "main", 4);
  submit("urgent", "main", 4, "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}");
  EXPECT_THAT(words_on("victim"), HasSubstr("It cannot be preempted before " + format_time(safe_until)));
  EXPECT_THAT(words_on("urgent"), HasSubstr("protects one until " + format_time(safe_until)));
  EXPECT_EQ(explanation_of("urgent").forecast->start, safe_until + Seconds(60));
  wait(Seconds(600));
  EXPECT_THAT(words_on("victim"), HasSubstr("will be stopped at " + format_time(safe_until + Seconds(60))));
  EXPECT_THAT(words_on("urgent"), HasSubstr("Notice was given to Job default/victim"));
}

TEST_F(Explaining, PlacedPodsGoWithTheirWorkload) {
  start_plane();
  create_rack({"a1"}, 4);
  create_queue("main", cpu_queue(100));
  submit("running", "main", 4, "spec: {activeDeadlineSeconds: 600}");
  submit("next", "main", 4);
  const auto explanation = explanation_of("next");
  EXPECT_EQ(explanation.never_fits, "");
  EXPECT_TRUE(explanation.forecast.value().start.has_value());
}

TEST_F(Explaining, ItNamesTheLimitTheHoldersAndTheStart) {
  start_plane();
  create_queue("main", cpu_queue(4));
  submit("long", "main", 3, "metadata: {labels: {kueue.x-k8s.io/max-exec-time-seconds: '600'}}");
  submit("next", "main", 3, "spec: {activeDeadlineSeconds: 60}");
  submit("last", "main", 2);
  EXPECT_EQ(words_on("last"), R"(Job default/last is waiting
Why: it needs 2 cpu in flavor standard, and only 1 is free; 1 job is ahead of it
When: expected at 2026-01-01T00:11:00Z, in 10m57s; not assured
It is number 2 of 2 in line in ClusterQueue main, by way of LocalQueue main
Ahead of it: Job default/next
Flavor standard
cpu: needs 2, and 1 is free, so it is 1 short. The limit is the quota of 4 in ClusterQueue main
  3 is held in main by Job default/long, of priority 0
  it may not preempt them: preemption.withinClusterQueue of main is Never
What would let it in
The least change: raise the nominalQuota of ClusterQueue main for cpu in flavor standard from 4 to 5
Start time
2026-01-01T00:11:00Z, in 10m57s
assuming that nothing new arrives and no queue changes; each job runs until its time limit; pods start and stop, and checks pass, at once
not assured: workloads that come later may pass it. An operator can have the first in line promised a start: kubectl annotate clusterqueue main oncue/backfill=Easy
)");
}

TEST_F(Explaining, ItTellsABorrowingLimitFromACohortsQuotaAndFromNeverFitting) {
  start_plane();
  auto limited = cpu_queue(2, "cohortName: lab");
  limited["spec"]["resourceGroups"][0]["flavors"][0]["resources"][0]["borrowingLimit"] = 1;
  create_queue("limited", limited);
  create_queue("other", cpu_queue(6, "{cohortName: lab, preemption: {reclaimWithinCohort: LowerPriority}}"));
  submit("first", "limited", 3);
  submit("second", "limited", 1);
  EXPECT_THAT(words_on("second"), HasSubstr("The limit is the borrowingLimit of 1 in ClusterQueue limited"));
  EXPECT_THAT(
      words_on("second"),
      HasSubstr("raise the borrowingLimit of ClusterQueue limited for cpu in flavor standard from 1 to 2"));
  EXPECT_THAT(words_on("second"), HasSubstr("unknown: no time limit is set on Job default/first"));
  submit("owner", "other", 6);
  EXPECT_THAT(words_on("owner"), HasSubstr("The limit is the quota of 8 in Cohort lab"));
  EXPECT_THAT(words_on("owner"), testing::Not(HasSubstr("raise its priority")));
  create("WorkloadPriorityClass", "top", yaml("value: 900"));
  create("WorkloadPriorityClass", "high", yaml("value: 50"));
  EXPECT_THAT(words_on("owner"), HasSubstr("from 0 to 50, with the label kueue.x-k8s.io/priority-class=high"));
  patch("ClusterQueue", "other", "metadata: {annotations: {oncue/priority-classes: top}}");
  EXPECT_THAT(words_on("owner"), HasSubstr("priority-class=top"));
  submit("huge", "other", 9);
  EXPECT_THAT(words_on("huge"), HasSubstr("It can never fit"));
}

TEST_F(Explaining, BehindAStoppedQueueItNamesBothChanges) {
  start_plane();
  create_queue("main", cpu_queue(2));
  submit("first", "main", 2);
  submit("second", "main", 2);
  submit("huge", "main", 9);
  patch("LocalQueue", "main", "spec: {stopPolicy: Hold}");
  EXPECT_EQ(summary_on("second").why, "LocalQueue main is stopped");
  EXPECT_EQ(summary_on("second").when,
            "not before this is done: set stopPolicy to None in LocalQueue default/main");
  EXPECT_THAT(words_on("second"),
              HasSubstr("set stopPolicy to None in LocalQueue default/main, and end Job default/first"));
  EXPECT_THAT(words_on("huge"), HasSubstr("It can never fit"));
}

TEST_F(Explaining, ItSaysWhenAndForWhomAJobWasEvicted) {
  start_plane();
  create_queue("main", cpu_queue(1, "preemption: {withinClusterQueue: LowerPriority}"));
  create("WorkloadPriorityClass", "high", yaml("value: 9"));
  submit("victim", "main", 1);
  submit("urgent", "main", 1,
         "metadata: {labels: {kueue.x-k8s.io/priority-class: high}, annotations: {play.oncue/run-time: 5s}}");
  for (const auto phase : {Phase::Waiting, Phase::Running}) {
    const auto explanation = explanation_of("victim");
    EXPECT_EQ(explanation.phase, phase);
    EXPECT_EQ(explanation.eviction.value().time.has_value(), phase == Phase::Waiting);
    EXPECT_EQ(explanation.eviction->time.value_or(explanation.eviction->released.value()),
              VirtualSystem::epoch + Seconds(1));
    EXPECT_EQ(explanation.eviction->reason, "Preempted");
    EXPECT_EQ(explanation.eviction->preemptor, workload_of("urgent")->metadata.key());
    wait(Seconds(10));
  }
}

TEST_F(Explaining, WorkThatCannotBeSeenStillCounts) {
  start_plane();
  create_queue("main", cpu_queue(4));
  submit("secret", "main", 3);
  submit("mine", "main", 2);
  auto partial = view();
  partial.observe({workload_of("secret"), true});
  const auto visibility =
      cover_blind_spots(partial, [](std::string_view kind) { return kind != Workload::kind; });
  const auto explanation =
      explain_and_forecast(partial, workload_of("mine")->metadata.key(), system.now(), visibility);
  EXPECT_EQ(explanation.lacks.flavors.at(0).rooms.at(0).shortfall(), Quantity::of(1));
  EXPECT_FALSE(explanation.fits_now || explanation.forecast || !explanation.remedies.empty());
}

TEST_F(Explaining, AJobIsNotLeftWaitingForAPreemptionThatItMayNotMakeWhileAnotherFlavorHasRoom) {
  start_plane();
  create("ResourceFlavor", "second");
  const auto queue = [](const char* first, const char* second) {
    return yaml(fmt::format(
        R"(spec: {{cohortName: lab, namespaceSelector: {{}}, preemption: {{reclaimWithinCohort: Any}},
      flavorFungibility: {{whenCanBorrow: TryNextFlavor, whenCanPreempt: MayStopSearch}},
      resourceGroups: [{{coveredResources: [cpu, memory], flavors: [
        {{name: standard, resources: [{{name: cpu, nominalQuota: {0}}}, {{name: memory, nominalQuota: {0}}}]}},
        {{name: second, resources: [{{name: cpu, nominalQuota: {1}}}, {{name: memory, nominalQuota: {0}}}]}}]}}]}})",
        first, second));
  };
  create_queue("main", queue("0", "4"));
  create_queue("other", queue("2", "0"));
  submit("borrower", "other", 4);
  auto job = cpu_job("main", 1);
  job["spec"]["template"] = pod_template("{cpu: 1, memory: 1}");
  create("Job", "both", job);
  EXPECT_EQ(running(), "borrower both");
}

void forbid_borrowing(Json& queue) {
  if (!queue.contains("cohortName")) return;
  for (auto& flavor : queue["resourceGroups"][0]["flavors"]) {
    for (auto& quota : flavor["resources"]) quota["borrowingLimit"] = 0;
  }
}

/// Random queues and jobs, after the controllers have gone idle. The same seed gives the same cluster.
class RandomCluster : public Explaining {
 public:
  static constexpr int job_count = 12;

  explicit RandomCluster(std::uint64_t seed) {
    Dice dice(seed);
    const auto world = draw_world(dice);
    environment.configuration.fair_sharing = world.configuration.fair_sharing;
    start_plane();
    for (auto object : world.objects) {
      if (object.contains("spec")) object["spec"].erase("admissionChecksStrategy");
      // A remedy is judged at once, and not after the victims' notice.
      if (object["metadata"].contains("annotations"))
        object["metadata"]["annotations"].erase("oncue/preemption-notice");
      if (object["kind"] == "ClusterQueue" && seed % 4 == 0) forbid_borrowing(object["spec"]);
      must(client->create(object));
    }
    for (int index = 0; index < job_count; ++index) {
      const auto pods = 1 + dice.below(3);
      submit(job_name(index), queue_name(dice.below(world.queue_count)), 1 + static_cast<int>(dice.below(3)),
             fmt::format(
                 "{{metadata: {{labels: {{{}: {}, {}: '{}'}}}}, spec: {{parallelism: {}, completions: {}}}}}",
                 names::priority_class_label, priority_class_name(dice.below(priority_class_count)),
                 names::time_limit_label, 100 + dice.below(100'000), pods, pods + index % 2));
    }
  }

  static std::string job_name(int index) { return fmt::format("job{}", index); }

  /// As a user would, through the API.
  void carry_out(const Remedy& remedy, const std::string& job) {
    for (const auto& key : remedy.ended)
      client->remove("Job", get<Workload>(key.name)->metadata.controller()->name);
    for (const auto& object : remedy.objects) {
      const auto wanted = Change{object}.as<Workload>();
      if (!wanted) {
        client->patch(kind_of(object), metadata_of(object).name,
                      {{"spec", encode(object, Part::AllButStatus)["spec"]}});
      } else if (wanted->spec.priority != workload_of(job)->spec.priority) {
        patch("Job", job,
              fmt::format("metadata: {{labels: {{{}: {}}}}}", names::priority_class_label,
                          wanted->spec.priority_class_ref->name));
      } else if (const auto limit = wanted->spec.maximum_execution_time_seconds;
                 limit != workload_of(job)->spec.maximum_execution_time_seconds) {
        patch("Job", job, fmt::format("metadata: {{labels: {{{}: '{}'}}}}", names::time_limit_label, *limit));
      } else {
        patch("Job", job, fmt::format("spec: {{parallelism: {}}}", wanted->spec.pod_sets.front().count));
      }
    }
    wait(Seconds(1));
  }

  std::optional<Time> run_until_admitted(const std::string& job) {
    const auto will_end = [](const Ref<Workload>& each) {
      return each->status.reserved() && each->spec.maximum_execution_time_seconds;
    };
    while (!workload_of(job)->status.admitted() && std::ranges::any_of(all<Workload>(), will_end))
      wait(system.next_timer().value() - system.now());
    return workload_of(job)->status.admitted() ? std::optional(system.now()) : std::nullopt;
  }

  void TestBody() override {}
};

TEST(SlowExplainProperty, EachChangeThatItNamesAdmitsTheJobAndItsStartIsTheRealOne) {
  std::map<std::string, int> seen;
  for (std::uint64_t seed = 1; seed <= 80; ++seed) {
    const auto job = RandomCluster::job_name(static_cast<int>(seed % RandomCluster::job_count));
    RandomCluster cluster(seed);
    const auto explanation = cluster.explanation_of(job);
    if (explanation.phase != Phase::Waiting) continue;
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, cluster.words_on(job)));
    const auto start = explanation.forecast.value_or(Forecast{}).start;
    EXPECT_EQ(start, cluster.run_until_admitted(job));
    ++seen[start ? "start" : "no start"];
    for (const auto& remedy : explanation.remedies) {
      RandomCluster again(seed);
      again.carry_out(remedy, job);
      EXPECT_TRUE(again.workload_of(job)->status.admitted()) << remedy.text;
      ++seen[remedy.ended.empty() ? remedy.text.substr(0, remedy.text.starts_with("raise") ? 11 : 3) : "end"];
    }
  }
  for (const auto* sort :
       {"start", "no start", "raise the n", "raise the b", "raise its p", "raise the h", "sho", "low", "end"})
    EXPECT_GT(seen[sort], 0) << sort;
}

}  // namespace
}  // namespace oncue::test
