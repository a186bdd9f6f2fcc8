#include "core/explain/racks.hpp"

#include "core/common/lookup.hpp"
#include "core/explain/job_list.hpp"
#include "core/explain/node_facts.hpp"

namespace oncue {
namespace {

class FlavorRacks {
 public:
  FlavorRacks(const ClusterView& view, const ResourceFlavor& flavor, const Topology& topology) {
    std::vector<std::string> levels;
    levels.reserve(topology.spec.levels.size());
    for (const auto& level : topology.spec.levels) levels.push_back(level.node_label);
    if (levels.size() > 1 && levels.back() == names::hostname_label) levels.pop_back();
    const auto nodes = nodes_of(view, flavor);
    Resources total;
    for (const auto& node : nodes) add(total, node->status.allocatable);
    resource_ = main_resource_of(total);
    for (const auto& node : nodes) {
      const auto& labels = node->metadata.labels;
      DomainPath path;
      for (const auto& level : levels) path.push_back(value_of(labels, level));
      if (contains(path, "")) continue;
      auto& rack = racks.try_emplace(path, Rack{flavor.metadata.name, path, resource_}).first->second;
      by_host_[value_of(labels, names::hostname_label)] = &rack;
      const auto amount = value_of(node->status.allocatable, resource_);
      ++rack.nodes;
      rack.allocatable += amount;
      node->takes_pods() ? (void)(rack.in_service += amount) : rack.nodes_out.push_back(node->metadata.name);
    }
  }

  void place(const Workload& workload, const PodSetAssignment& assignment) {
    const auto* pod_set = named(workload.spec.pod_sets, assignment.name);
    const auto per_pod = pod_set ? value_of(pod_requests(pod_set->template_.spec), resource_) : Quantity{};
    const auto placement = expand(*assignment.topology_assignment);
    for (const auto& [path, pods] : placement.domains) {
      auto* rack = placement.by_host() ? value_of(by_host_, path.back()) : lookup(racks, path);
      if (!rack) continue;
      if (rack->placed.empty() || rack->placed.back().workload != workload.metadata.key())
        rack->placed.push_back({workload.metadata.key(), workload.status.admission->cluster_queue});
      rack->placed.back().pods += pods;
      rack->placed.back().amount += per_pod * pods;
    }
  }

  std::map<DomainPath, Rack> racks;

 private:
  std::string resource_;
  std::map<std::string, Rack*> by_host_;
};

}  // namespace

std::vector<Rack> racks_of(const ClusterView& view, const Viewer& viewer) {
  std::map<std::string, FlavorRacks> by_flavor;
  for (const auto& name : viewer.flavors_in(view.catalog)) {
    const auto flavor = value_of(view.catalog.flavors, Key{.name = name});
    if (const auto topology =
            flavor ? value_of(view.catalog.topologies, Key{.name = flavor->spec.topology_name}) : nullptr)
      by_flavor.try_emplace(name, view, *flavor, *topology);
  }
  for (const auto& [key, listed] : view.workloads) {
    const auto& status = listed.workload->status;
    if (!status.reserved() || status.finished()) continue;
    for (const auto& assignment : status.admission->pod_set_assignments) {
      const auto placed = std::ranges::find_if(
          assignment.flavors, [&](const auto& each) { return by_flavor.contains(each.second); });
      if (assignment.topology_assignment && placed != assignment.flavors.end())
        by_flavor.at(placed->second).place(*listed.workload, assignment);
    }
  }
  std::vector<Rack> all;
  for (auto& [name, flavor] : by_flavor) {
    for (auto& [path, rack] : flavor.racks) all.push_back(std::move(rack));
  }
  return all;
}

}  // namespace oncue
