#include "core/scheduling/scheduler.hpp"

#include <benchmark/benchmark.h>

#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

/// With ten queues to a cohort, unless there is only one.
void add_queues(Scheduler& scheduler, int queues, int cores) {
  scheduler.observe({share(make<Namespace>("default"))}, {});
  scheduler.observe({share(make<ResourceFlavor>("standard"))}, {});
  auto queue = make<ClusterQueue>("0", cpu_queue(cores));
  auto local = make<LocalQueue>("0", leading_to("0"));
  for (int index = 0; index < queues; ++index) {
    queue.metadata.name = local.metadata.name = local.spec.cluster_queue = std::to_string(index);
    if (queues > 1) queue.spec.cohort_name = "cohort-" + std::to_string(index / 10);
    scheduler.observe({share(queue)}, {});
    scheduler.observe({share(local)}, {});
  }
  scheduler.decide({});
}

PendingWorkload numbered(int number, int queue, const Ref<Footprint>& footprint, int priority = 0) {
  return pending_workload("workload-" + std::to_string(number), std::to_string(queue), footprint,
                          {priority, {}, static_cast<std::uint64_t>(number)});
}

void add(Scheduler& scheduler, WorkloadState state) {
  const auto key = identity_of(state).ticket.key;
  scheduler.update(key, std::move(state));
}

std::int64_t reservations_in(const std::vector<Decision>& decisions) {
  return std::ranges::count_if(decisions,
                               [](const auto& each) { return std::holds_alternative<Reserve>(each); });
}

/// Admits a backlog that is already queued.
void admissions(benchmark::State& state, int queues, int workloads) {
  const auto footprint = cpu_footprint(1);
  std::optional<Scheduler> scheduler;
  std::vector<Decision> decisions;
  while (state.KeepRunning()) {
    state.PauseTiming();
    decisions = {};
    add_queues(scheduler.emplace(Configuration{}), queues, workloads);
    for (int index = 0; index < workloads; ++index) add(*scheduler, numbered(index, index % queues, footprint));
    state.ResumeTiming();
    decisions = scheduler->decide({}).decisions;
  }
  if (reservations_in(decisions) != workloads) state.SkipWithError("not all were admitted");
  state.SetItemsProcessed(state.iterations() * workloads);
}

void admissions_by_workloads(benchmark::State& state) {
  admissions(state, 1000, static_cast<int>(state.range(0)));
}
void admissions_by_queues(benchmark::State& state) {
  admissions(state, static_cast<int>(state.range(0)), 100'000);
}

BENCHMARK(admissions_by_workloads)->Arg(1'000)->Arg(10'000)->Arg(100'000)->Iterations(3);
BENCHMARK(admissions_by_queues)->Arg(100)->Arg(1'000)->Arg(10'000)->Iterations(1);

}  // namespace
}  // namespace oncue::test
