#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "core/topology/gangs.hpp"

namespace oncue::test {
namespace {

/// Racks of 25 nodes, in blocks of 20 racks. A node has 8 GPUs, of which a varying number are left.
void add_nodes(NodeCache& node_cache, std::int64_t count) {
  node_cache.observe({share(Topology{{.name = "tree"}, {{{"block"}, {"rack"}, {names::hostname_label}}}})});
  node_cache.observe({share(ResourceFlavor{{.name = "gpu"}, {.topology_name = "tree"}})});
  for (std::int64_t index = 0; index < count; ++index) {
    const auto name = fmt::format("node-{:06}", index);
    Node node{{.name = name,
               .labels = {{"block", std::to_string(index / 500)},
                          {"rack", std::to_string(index / 25)},
                          {names::hostname_label, name}}}};
    node.status = {.allocatable = {{"cpu", Quantity::of(96)},
                                   {"memory", Quantity::of(std::int64_t{1} << 40)},
                                   {"gpu", Quantity::of(index * 7919 % 9)},
                                   {"pods", Quantity::of(110)}},
                   .conditions = {{"Ready", "True"}}};
    node_cache.observe({share(std::move(node))});
  }
}

/// Measures from the filled `NodeCache` to the compact `topologyAssignment`.
void place_512_pods(benchmark::State& state, const TopologyRequest& request) {
  NodeCache node_cache;
  add_nodes(node_cache, state.range(0));
  const std::vector<NodeNeeds> needs{{.requests = {{"cpu", Quantity::of(8)},
                                                   {"memory", Quantity::of(std::int64_t{1} << 36)},
                                                   {"gpu", Quantity::of(2)},
                                                   {"pods", Quantity::of(1)}},
                                      .topology = request}};
  while (state.KeepRunning()) {
    Admission admission{"queue", {{.name = "main", .flavors = {{"gpu", "gpu"}}, .count = 512}}};
    if (place(node_cache, admission, needs, View::Now) || !admission.has_topology())
      state.SkipWithError("not placed");
  }
}

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(5'000)->Arg(50'000)->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(place_512_pods, required_block, {.required = "block"})->Apply(sizes);
BENCHMARK_CAPTURE(place_512_pods, preferred_rack, {.preferred = "rack"})->Apply(sizes);
BENCHMARK_CAPTURE(place_512_pods, unconstrained, {})->Apply(sizes);

}  // namespace
}  // namespace oncue::test
