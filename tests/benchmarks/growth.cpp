#include <benchmark/benchmark.h>

#include "benched_cluster.hpp"
#include "core/topology/release.hpp"

// The cost of one event while one thing grows tenfold.
namespace oncue::test {
namespace {

int size_of(const benchmark::State& state) { return static_cast<int>(state.range(0)); }

/// A workload of one core in `queue` ends, and the next like it is admitted. Nothing else may happen.
void time_handovers(benchmark::State& state, BenchedCluster& cluster, const std::string& queue,
                    int priority = 0) {
  const auto small = cpu_footprint(1);
  auto running = cluster.submit(queue, small, priority).ticket.key;
  cluster.scheduler.decide({});
  while (state.KeepRunning()) {
    cluster.scheduler.update(running, {});
    running = cluster.submit(queue, small, priority).ticket.key;
    const auto decisions = cluster.scheduler.decide({}).decisions;
    if (decisions.size() != 1 || !std::holds_alternative<Reserve>(decisions.front()))
      state.SkipWithError("not only the next was admitted");
  }
}

enum class Ahead { AllAlike, NeverFit, FitLater };

/// Larger workloads wait ahead of the one that is admitted. An empty queue shares the cohort.
void finish_by_sizes(benchmark::State& state, Ahead ahead, bool by_usage) {
  const int taken = ahead == Ahead::NeverFit ? 0 : size_of(state) + 1;
  Configuration configuration;
  if (by_usage)
    configuration.admission_fair_sharing = {.usage_half_life_time = Seconds(3600),
                                            .usage_sampling_interval = Seconds(300)};
  BenchedCluster cluster(configuration);
  cluster.add_queue("empty", cpu_queue(0, "{cohortName: all}"));
  cluster.add_queue("main", cpu_queue(taken + 1,
                                      "{cohortName: all, admissionScope: "
                                      "{admissionMode: UsageBasedAdmissionFairSharing}}"));
  cluster.submit("main", cpu_footprint(taken), 2);
  const auto alike = cpu_footprint(2);
  for (int index = 0; index < size_of(state); ++index)
    cluster.submit("main", ahead == Ahead::AllAlike ? alike : cpu_footprint(2 + index), 1);
  time_handovers(state, cluster, "main");
}

/// Half of the pool is taken, and a head waits for all of it. The workloads behind it differ in size and limit.
/// Without backfill some of them fill the free half; with it, none may pass. The one that ends, and is followed
/// by another, is short.
void time_backfill(benchmark::State& state, bool backfills, int sizes, int others) {
  BenchedCluster cluster;
  const auto* annotations = backfills ? "metadata: {annotations: {oncue/backfill: Easy}}" : "{}";
  const int half = std::max(sizes, others);
  cluster.add_queue("main", merged(cpu_queue(2 * half), annotations));
  for (int index = 0; index < others; ++index)
    cluster.submit("main", cpu_footprint(half / others), 0, Seconds(3600 + index));
  const auto small = cpu_footprint(1);
  auto running = cluster.submit("main", small, 0, Seconds(60)).ticket.key;
  cluster.submit("main", cpu_footprint(2 * half), 0, Seconds(60));
  for (int index = 0; index < sizes; ++index)
    cluster.submit("main", cpu_footprint(2 + index * 7 % sizes), 0, std::chrono::hours(2 + index % 50));
  cluster.scheduler.decide({});
  while (state.KeepRunning()) {
    cluster.scheduler.update(running, {});
    running = cluster.submit("main", small, 0, Seconds(60)).ticket.key;
    const auto decisions = cluster.scheduler.decide({}).decisions;
    if (decisions.size() != 1 || !std::holds_alternative<Reserve>(decisions.front()))
      state.SkipWithError("not only the next was admitted");
  }
}

void finish_with_backfill(benchmark::State& state, bool backfills) {
  time_backfill(state, backfills, size_of(state), 10);
}

void finish_with_backfill_by_running_work(benchmark::State& state) {
  time_backfill(state, true, 300, size_of(state));
}

/// Twenty workloads may preempt all the small ones that run, and would still not fit.
void finish_by_running_work(benchmark::State& state, bool fair_sharing) {
  const int running = size_of(state);
  BenchedCluster cluster(fair_sharing ? with_fair_sharing() : Configuration{});
  cluster.add_queue("main", cpu_queue(running + 101, "{preemption: {withinClusterQueue: LowerPriority}}"));
  cluster.submit("main", cpu_footprint(100), 99);
  const auto small = cpu_footprint(1);
  for (int index = 0; index < running; ++index) cluster.submit("main", small);
  cluster.scheduler.decide({});
  for (int index = 0; index < 20; ++index)
    cluster.submit("main", cpu_footprint(running + 2 + index), 1 + index);
  time_handovers(state, cluster, "main");
}

/// Every queue of the cohort is full, and has three workloads that wait. With `borrowers`, every other queue
/// runs on its neighbour's quota.
void finish_by_queues(benchmark::State& state, const std::string& spec, bool fair_sharing, bool borrowers) {
  BenchedCluster cluster(fair_sharing ? with_fair_sharing() : Configuration{});
  const std::array sizes{cpu_footprint(2), cpu_footprint(3), cpu_footprint(4)};
  for (int index = 0; index < size_of(state); ++index) {
    cluster.add_queue(std::to_string(index), cpu_queue(4, spec));
    if (!borrowers || index % 2 == 0)
      cluster.submit(std::to_string(index), cpu_footprint(borrowers ? 8 : 4), 1);
  }
  cluster.scheduler.decide({});
  for (int index = 0; index < size_of(state); index += borrowers ? 2 : 1) {
    for (const auto& size : sizes) cluster.submit(std::to_string(index), size);
  }
  cluster.add_queue("busy", cpu_queue(1, "{cohortName: all}"));
  time_handovers(state, cluster, "busy", 1);
}

/// Every node is taken, and one in each rack by work that cannot be preempted. Ten gangs wait for a whole rack.
void fill_racks(BenchedCluster& cluster, int nodes) {
  cluster.add_nodes(nodes, 10, {{"cpu", Quantity::of(9)}});
  cluster.add_queue("main", cpu_queue(9 * nodes, "{preemption: {withinClusterQueue: LowerPriority}}"));
  auto body = cpu_workload("main", 8);
  const auto anywhere = footprint_of(body);
  for (int index = 0; index < nodes; index += 10) {
    auto pinned = body;
    pinned["spec"]["podSets"][0]["template"]["spec"]["nodeSelector"]["rack"] = fmt::format("r{}", index / 10);
    cluster.submit("main", footprint_of(pinned), 100);
    for (int others = 0; others < 9; ++others) cluster.submit("main", anywhere);
  }
  cluster.scheduler.decide({});
  body["spec"]["podSets"][0].update({{"count", 10}, {"topologyRequest", {{"required", "rack"}}}});
  for (int index = 0; index < 10; ++index) cluster.submit("main", footprint_of(body), 50 + index);
}

void finish_by_nodes(benchmark::State& state) {
  BenchedCluster cluster;
  fill_racks(cluster, size_of(state));
  time_handovers(state, cluster, "main");
}

/// A Pod that no workload owns starts and ends.
void unrelated_pod_by_nodes(benchmark::State& state) {
  BenchedCluster cluster;
  fill_racks(cluster, size_of(state));
  Pod pod{{.name = "unrelated", .namespace_ = "default"}};
  pod.spec.containers.emplace_back().resources.requests["cpu"] = Quantity::of(1);
  int count = 0;
  const auto start_and_end = [&] {
    pod.spec.node_name = fmt::format("n{}", ++count * 7 % size_of(state));
    cluster.observe(pod);
    cluster.observe(pod, true);
    return cluster.scheduler.decide({}).decisions;
  };
  start_and_end();
  while (state.KeepRunning()) {
    if (!start_and_end().empty()) state.SkipWithError("the Pod's end has helped");
  }
}

/// What the pod releaser works out when the Workload of a running gang changes.
void workload_change_by_hosts(benchmark::State& state) {
  auto workload = make<Workload>("gang", cpu_workload("main", 1));
  Placement placement{{names::hostname_label}};
  Objects<Pod> pods;
  for (int index = 0; index < size_of(state); ++index) {
    const auto host = fmt::format("n{:05}", index);
    placement.domains.push_back({{host}, 1});
    Pod pod{{.name = host, .uid = host, .labels = {{names::pod_set_label, "main"}}}};
    pod.spec.node_name = pod.spec.node_selector[names::hostname_label] = host;
    pods[pod.metadata.key()] = share(pod);
  }
  workload.status.admission = cpu_admission("main", 1);
  workload.status.admission->pod_set_assignments.front().topology_assignment = compact(placement);
  for (const auto* type : {names::quota_reserved, names::admitted})
    set_condition(workload.status.conditions, type, {true, "Admitted", ""}, {}, 0);
  while (state.KeepRunning()) {
    const auto destinations = plan_release(workload, pods, {});
    for (const auto& [key, pod] : pods) {
      if (release_step(workload, *pod, destinations)) state.SkipWithError("a Pod is to be changed");
    }
  }
}

constexpr auto reclaiming = "{cohortName: all, preemption: {reclaimWithinCohort: Any}}";

BENCHMARK_CAPTURE(finish_by_sizes, all_alike, Ahead::AllAlike, false)->Arg(300)->Arg(3'000);
BENCHMARK_CAPTURE(finish_by_sizes, never_fit, Ahead::NeverFit, false)->Arg(300)->Arg(3'000);
BENCHMARK_CAPTURE(finish_by_sizes, fit_later, Ahead::FitLater, false)->Arg(300)->Arg(3'000);
BENCHMARK_CAPTURE(finish_by_sizes, by_usage, Ahead::FitLater, true)->Arg(300)->Arg(3'000);
BENCHMARK_CAPTURE(finish_with_backfill, off, false)->Arg(300)->Arg(3'000);
BENCHMARK_CAPTURE(finish_with_backfill, on, true)->Arg(300)->Arg(3'000);
BENCHMARK(finish_with_backfill_by_running_work)->Arg(300)->Arg(3'000);
BENCHMARK_CAPTURE(finish_by_running_work, by_priority, false)->Arg(300)->Arg(3'000);
BENCHMARK_CAPTURE(finish_by_running_work, by_share, true)->Arg(300)->Arg(3'000);
BENCHMARK_CAPTURE(finish_by_queues, strict, "{cohortName: all, queueingStrategy: StrictFIFO}", false, false)
    ->Arg(30)
    ->Arg(300);
BENCHMARK_CAPTURE(finish_by_queues, fair_sharing, reclaiming, true, false)->Arg(100)->Arg(1'000);
BENCHMARK_CAPTURE(finish_by_queues, borrowers, reclaiming, true, true)->Arg(100)->Arg(1'000);
BENCHMARK(finish_by_nodes)->Arg(150)->Arg(1'500);
BENCHMARK(unrelated_pod_by_nodes)->Arg(200)->Arg(2'000);
BENCHMARK(workload_change_by_hosts)->Arg(100)->Arg(1'000);

}  // namespace
}  // namespace oncue::test
