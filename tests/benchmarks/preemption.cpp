#include <benchmark/benchmark.h>

#include "core/scheduling/assignment/nomination.hpp"
#include "core/scheduling/filters.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

/// Ten queues of a cohort, of which nine have filled it by borrowing. The tenth reclaims a hundredth of the
/// cohort, so the number of victims grows with the number of running workloads.
void one_preemption_decision(benchmark::State& state, bool fair_sharing) {
  const auto running = static_cast<int>(state.range(0));
  Catalog catalog;
  catalog.observe({share(make<ResourceFlavor>("standard"))});
  for (int index = 0; index < 10; ++index) {
    catalog.observe({share(make<ClusterQueue>(
        std::to_string(index),
        cpu_queue(running / 10, "{cohortName: all, preemption: {reclaimWithinCohort: Any}}")))});
  }
  NodeCache node_cache;
  std::map<std::string, ClusterQueueState> queues;
  const CohortTree tree(*plan_tree(catalog, {Cohort::kind, {.name = "all"}}), queues);
  for (int index = 0; index < running; ++index) {
    const auto queue = std::to_string(1 + index % 9);
    const Rank rank{index * 7919 % 100, Time{Seconds(index)}, static_cast<std::uint64_t>(index)};
    add_reservation(queues.at(queue), node_cache, reserving_workload(std::to_string(index), queue, 1, rank),
                    Reservation::State::Reserved);
  }
  Configuration configuration;
  if (fair_sharing) configuration.fair_sharing = {{PreemptionStrategy::LessThanOrEqualToFinalShare}};
  const auto owner = pending_workload("owner", "0", cpu_footprint(running / 100), {});
  const UsageOf no_usage;
  const auto filters = default_filters();
  while (state.KeepRunning()) {
    if (std::ssize(nominate({owner, queues.at("0"), node_cache, configuration, no_usage, filters}).victims) !=
        running / 100)
      state.SkipWithError("wrong victims");
  }
}

BENCHMARK_CAPTURE(one_preemption_decision, by_priority, false)
    ->Arg(1'000)
    ->Arg(10'000)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(one_preemption_decision, by_share, true)
    ->Arg(1'000)
    ->Arg(10'000)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace oncue::test
