#include <ctime>
#include <random>

#include <benchmark/benchmark.h>

#include "benched_cluster.hpp"

namespace oncue::test {
namespace {

constexpr auto gpu = "example.com/gpu";

/// For each queue there are 10 nodes of 8 GPUs, a quota of as much, and 100 workloads that wait. Ten queues
/// form a cohort, all preempt under fair sharing, and every tenth is StrictFIFO. Workloads have 10 priorities
/// and 36 sizes, from one GPU to 16 nodes in one rack of 25. With `backfills`, they have limits of 1 to 8
/// hours.
class MixedLoad {
 public:
  MixedLoad(int queues, bool backfills) : queues_(queues), backfills_(backfills) {
    cluster_.add_nodes(10 * queues, 25, {{"cpu", Quantity::of(96)}, {gpu, Quantity::of(8)}});
    for (int index = 0; index < queues; ++index) {
      if (backfills && index % 10 == 0)
        cluster_.observe(make<Cohort>(fmt::format("cohort{}", index / 10),
                                      yaml("metadata: {annotations: {oncue/backfill: Easy}}")));
      cluster_.add_queue(
          std::to_string(index),
          cpu_queue(0, fmt::format(R"({{
        cohortName: cohort{}, queueingStrategy: {},
        preemption: {{withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}},
        resourceGroups: [{{coveredResources: [cpu, {}], flavors: [{{name: standard,
          resources: [{{name: cpu, nominalQuota: 960}}, {{name: {}, nominalQuota: 80}}]}}]}}]}})",
                                   index / 10, index % 10 == 9 ? "StrictFIFO" : "BestEffortFIFO", gpu, gpu)));
    }
    for (const int cores : {6, 9, 12}) {
      for (const int gpus : {1, 2, 4, 8}) add_size(cores, gpus, 1, "");
      for (const int pods : {2, 4, 8, 16}) {
        for (const auto* closeness : {"required", "preferred"}) add_size(cores, 8, pods, closeness);
      }
    }
    refill();
  }

  /// Ends a random workload, and returns the CPU seconds that the scheduler takes for that.
  double finish_one() {
    const auto ended = std::next(running_.begin(), static_cast<std::ptrdiff_t>(dice_() % running_.size()));
    const auto key = running_.extract(ended).value();
    submitted_.erase(key);
    const auto began = std::clock();
    cluster_.scheduler.update(key, {});
    auto decisions = cluster_.scheduler.decide({}).decisions;
    const auto spent = std::clock() - began;
    carry_out(std::move(decisions));
    refill();
    return static_cast<double>(spent) / CLOCKS_PER_SEC;
  }

  std::int64_t preemptions = 0;

 private:
  void add_size(int cores, int gpus, int pods, const std::string& closeness) {
    Json pod_set{{"name", "main"}, {"count", pods}};
    const Json asked{{"cpu", cores * gpus}, {gpu, gpus}};
    pod_set["template"]["spec"]["containers"].push_back(
        {{"name", "main"}, {"image", "any"}, {"resources", {{"limits", asked}}}});
    if (!closeness.empty()) pod_set["topologyRequest"][closeness] = "rack";
    sizes_.push_back(footprint_of({{"spec", {{"podSets", Json::array({pod_set})}}}}));
  }

  /// Victims stop at once, and wait again.
  void carry_out(std::vector<Decision> decisions) {
    for (; !decisions.empty(); decisions = cluster_.scheduler.decide({}).decisions) {
      for (const auto& decision : decisions) {
        const auto& key = ticket_of(decision).key;
        if (std::holds_alternative<Reserve>(decision)) running_.insert(key);
        if (!std::holds_alternative<Preempt>(decision)) continue;
        ++preemptions;
        running_.erase(key);
        auto& victim = submitted_.at(key);
        ++victim.ticket.revision;
        cluster_.scheduler.update(key, victim);
      }
    }
  }

  void refill() {
    const auto wanted = 100 * static_cast<std::size_t>(queues_);
    while (submitted_.size() < running_.size() + wanted) {
      while (submitted_.size() < running_.size() + wanted) {
        const auto queue = std::to_string(dice_() % static_cast<unsigned>(queues_));
        const auto& size = sizes_[dice_() % sizes_.size()];
        const auto limit =
            backfills_ ? std::optional<Duration>(std::chrono::hours(1 << dice_() % 4)) : std::nullopt;
        const auto pending = cluster_.submit(queue, size, static_cast<int>(dice_() % 10), limit);
        submitted_[pending.ticket.key] = pending;
      }
      carry_out(cluster_.scheduler.decide({}).decisions);
    }
  }

  int queues_;
  bool backfills_;
  std::mt19937 dice_{static_cast<unsigned>(queues_)};
  BenchedCluster cluster_{with_fair_sharing()};
  std::vector<Ref<Footprint>> sizes_;
  std::map<Key, PendingWorkload> submitted_;
  std::set<Key> running_;
};

void mixed_finish_by_queues(benchmark::State& state, bool backfills) {
  MixedLoad load(static_cast<int>(state.range(0)), backfills);
  const auto before = load.preemptions;
  std::vector<double> seconds;
  while (state.KeepRunning()) state.SetIterationTime(seconds.emplace_back(load.finish_one()));
  std::ranges::sort(seconds);
  state.counters["median, µs"] = 1e6 * seconds[seconds.size() / 2];
  state.counters["99th percentile, µs"] = 1e6 * seconds[seconds.size() * 99 / 100];
  state.counters["preemptions"] = static_cast<double>(load.preemptions - before);
}

BENCHMARK_CAPTURE(mixed_finish_by_queues, plain, false)
    ->Arg(100)
    ->Arg(1'000)
    ->Iterations(1'000)
    ->UseManualTime();
BENCHMARK_CAPTURE(mixed_finish_by_queues, backfill, true)->Arg(10)->Arg(100)->Iterations(100)->UseManualTime();

}  // namespace
}  // namespace oncue::test
