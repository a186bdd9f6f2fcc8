#include "tests/core/support/nodes.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue::test {

Json node_in(const std::string& rack, const std::string& name, int cores) {
  Json node;
  node["metadata"]["labels"] = {{"pool", "standard"}, {"rack", rack}, {names::hostname_label, name}};
  node["status"]["allocatable"] = {{"cpu", cores}, {"memory", "64Gi"}, {"pods", 110}};
  node["status"]["conditions"].push_back({{"type", "Ready"}, {"status", "True"}});
  return node;
}

Json racks_and_hosts() {
  return yaml("spec: {levels: [{nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]}");
}

Json placed_flavor() { return yaml("spec: {nodeLabels: {pool: standard}, topologyName: racks}"); }

Json gang_job(const std::string& queue, int pods, int cores, const std::string& annotations) {
  auto job = cpu_job(
      queue, cores, fmt::format("spec: {{parallelism: {0}, completions: {0}, completionMode: Indexed}}", pods));
  const auto stated = yaml("annotations: " + annotations)["annotations"];
  for (const auto& [name, value] : stated.items()) {
    job["spec"]["template"]["metadata"]["annotations"]["kueue.x-k8s.io/podset-" + name] = value;
  }
  return job;
}

std::string spelled(const Placement& placement) {
  std::vector<std::string> parts;
  parts.reserve(placement.domains.size());
  for (const auto& [path, pods] : placement.domains)
    parts.push_back(fmt::format("{}:{}", joined(path, "/"), pods));
  return joined(parts, " ");
}

std::string placement_of(const Workload& workload, std::size_t pod_set) {
  const auto& admission = workload.status.admission;
  const auto placed = admission ? admission->pod_set_assignments.at(pod_set).topology_assignment : std::nullopt;
  return placed ? spelled(expand(*placed)) : "nowhere";
}

}  // namespace oncue::test
