#pragma once

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "tests/core/support/nodes.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {

inline constexpr auto one_rack = "{required-topology: rack}";
inline constexpr auto urgent = "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}";

/// Rack a has two nodes of 4 cores, and rack b three. The queue "main" has more quota than that.
class Topologies : public PlaneTest {
 public:
  void SetUp() override {
    start_plane();
    create("Topology", "racks", racks_and_hosts());
    must(client->patch("ResourceFlavor", "standard", placed_flavor()));
    for (const std::string name : {"a1", "a2", "b1", "b2", "b3"})
      create("Node", name, node_in(name.substr(0, 1), name, 4));
    create_queue("main", cpu_queue(100, "preemption: {withinClusterQueue: LowerPriority}"));
    create("WorkloadPriorityClass", "high", yaml("value: 100"));
  }

  void submit(const std::string& name, int pods, int cores, const std::string& annotations = "{}",
              const std::string& more = "{}") {
    create("Job", name, merged(gang_job("main", pods, cores, annotations), more));
  }

  /// A second flavor, and a queue of the same name that has only that.
  void add_flavor(const std::string& name, const Json& body) {
    create("ResourceFlavor", name, body);
    auto queue = cpu_queue(100);
    queue["spec"]["resourceGroups"][0]["flavors"][0]["name"] = name;
    create_queue(name, queue);
  }

  /// The flavor and queue "by-rack", whose topology has no hosts.
  void add_rack_flavor() {
    create("Topology", "coarse", yaml("spec: {levels: [{nodeLabel: rack}]}"));
    add_flavor("by-rack", yaml("spec: {nodeLabels: {pool: standard}, topologyName: coarse}"));
  }

  /// Creates a Workload without a job in the queue "main". The test creates its Pods.
  void submit_bare(const std::string& name, int pods, int cores, int priority = 0) {
    auto workload = cpu_workload("main", cores, priority);
    workload["spec"]["podSets"][0].update({{"name", "main"}, {"count", pods}});
    create("Workload", name, workload);
  }

  /// Creates a Pod on `node`. A finalizer keeps it once it is deleted.
  void bind_pod(const std::string& name, const std::string& workload, const std::string& node, int cores) {
    auto pod = pod_template(fmt::format("{{cpu: {}}}", cores));
    pod["metadata"] = {
        {"finalizers", {"example.com/stopping"}},
        {"labels", {{names::pod_set_label, "main"}}},
        {"annotations",
         {{names::workload_annotation, workload}, {names::unconstrained_topology_annotation, "true"}}}};
    pod["spec"].update({{"nodeName", node}, {"nodeSelector", {{names::hostname_label, node}}}});
    create("Pod", name, pod);
  }

  std::string where_bare(const std::string& name) const { return placement_of(*get<Workload>(name)); }

  std::string where(const std::string& job) const { return placement_of(*workload_of(job)); }

  /// The node of each Pod, in the order of their names.
  std::string pod_nodes() const {
    std::vector<std::string> nodes;
    for (const auto& pod : all<Pod>()) nodes.push_back(pod->spec.node_name);
    return joined(nodes, " ");
  }
};

}  // namespace oncue::test
